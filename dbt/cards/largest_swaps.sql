select
    block_timestamp,
    pool_names[pool] as pool_name,
    side,
    token_amount,
    price,
    amount_usd,
    transaction_hash,
    if(has_price_disagreement, 'The two sides disagree in value', '') as note
from analytics.dex_trades
where token = chosen_token and block_number between window_first_block and window_last_block
order by token_amount desc, block_number desc, log_index desc
limit 25
