select
    if(is_hourly, toStartOfHour(block_timestamp), period_of(toDate(block_timestamp))) as period,
    sum(profit_usd) as gross_profit_usd,
    if(is_hourly, 'hour', day_step) as per,
    if(is_hourly, hour_note(period), period_note(period, max(has(partial_days, toDate(block_timestamp))))) as note,
    receipts_note as caveat
from analytics.dex_arbitrages
where token = chosen_token and block_number between window_first_block and window_last_block
group by period
order by period
