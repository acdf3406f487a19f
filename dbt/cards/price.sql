-- An unknown last price stays unknown: the tuple keeps argMax from skipping it.
select
    tupleElement(argMax(tuple(price_usd), day), 1) as last_price_usd,
    if(count() > 1, last_price_usd / tupleElement(argMin(tuple(price_usd), day), 1) - 1, null) as change
from analytics.daily_supply
where token = chosen_token and day between window_start and window_end
