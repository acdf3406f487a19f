select
    block_timestamp,
    from_address,
    names[from_address] as from_name,
    to_address,
    names[to_address] as to_name,
    amount,
    amount_usd,
    transaction_hash
from analytics.whale_moves
where token = chosen_token and block_number between window_first_block and window_last_block
order by block_number desc, log_index desc
limit 25
