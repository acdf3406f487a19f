select
    supply as last_supply,
    token as unit,
    toFloat64(supply) * price_usd as supply_usd
from analytics.daily_supply
where token = chosen_token and day between window_start and window_end
order by day desc
limit 1
