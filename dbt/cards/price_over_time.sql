select
    toStartOfHour(block_timestamp) as period,
    argMax(price_usd, block_number) as close_usd,
    'hour' as per,
    hour_note(period) as note
from analytics.token_transfers
where is_hourly and token = chosen_token and block_number between window_first_block and window_last_block
group by period
order by period
union all
select
    period_of(day) as period,
    argMax(price_usd, day) as close_usd,
    day_step as per,
    period_note(period, max(is_partial_day)) as note
from analytics.daily_supply
where not is_hourly and token = chosen_token and day between window_start and window_end
group by period
order by period
