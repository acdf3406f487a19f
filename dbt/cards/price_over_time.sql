select
    toDateTime(day, 'UTC') as period,
    price_usd as close_usd,
    if(is_partial_day, 'Partial day', '') as note
from analytics.daily_supply
where token = chosen_token and day between window_start and window_end
order by day
