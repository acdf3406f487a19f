select price_usd as last_price_usd
from analytics.daily_supply
where token = chosen_token and day between window_start and window_end
order by day desc
limit 1
