with largest as (
    select
        block_timestamp,
        from_address,
        to_address,
        amount,
        amount_raw,
        amount_usd,
        transaction_hash
    from analytics.token_transfers
    where
        token = chosen_token and block_number between window_first_block and window_last_block
        and kind = 'transfer' and amount_raw > 0
    order by amount_raw desc, block_number desc, log_index desc
    limit 10
)

select
    block_timestamp,
    from_address,
    names[from_address] as from_name,
    to_address,
    names[to_address] as to_name,
    amount,
    amount_usd,
    transaction_hash
from largest
order by amount_raw desc, block_timestamp desc
