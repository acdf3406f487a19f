select
    peg,
    'BTC' as unit,
    peg_updated_at
from analytics.wbtc_reserves
where chosen_token = 'WBTC' and day between window_start and window_end
order by day desc
limit 1
