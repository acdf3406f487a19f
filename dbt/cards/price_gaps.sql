select
    opened_at,
    pool_names[buy_pool] as buy_in,
    pool_names[sell_pool] as sell_in,
    max_gap_bps,
    seconds,
    if(closed_block is null, 'Not seen to close', '') as note
from analytics.dex_price_gaps
where token = chosen_token and opened_block between window_first_block and window_last_block
order by max_gap_bps desc, opened_block desc
limit 25
