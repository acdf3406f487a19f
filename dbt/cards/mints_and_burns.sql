select
    block_timestamp,
    kind,
    address as account_address,
    names[address] as account_name,
    amount,
    amount_usd,
    transaction_hash
from analytics.token_mints_and_burns
where token = chosen_token and block_number between window_first_block and window_last_block
order by block_number desc, log_index desc
limit 25
