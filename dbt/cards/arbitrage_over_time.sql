select
    if(is_hourly, toStartOfHour(block_timestamp), period_of(toDate(block_timestamp))) as period,
    sum(profit_usd) as gross_profit_usd,
    if(is_hourly, 'hour', day_step) as per,
    if(is_hourly, hour_note(period), period_note(period, max(toDate(block_timestamp) in (
        select day from analytics.daily_activity
        where token = chosen_token and is_partial_day
    )))) as note,
    receipts_note as caveat
from analytics.dex_arbitrages
where token = chosen_token and block_number between window_first_block and window_last_block
group by period
order by period
