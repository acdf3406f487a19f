select
    reserve_ratio,
    reserves_updated_at,
    if(reserve_ratio < 1, 'Reserves are below supply', '') as note
from analytics.wbtc_reserves
where chosen_token = 'WBTC' and day between window_start and window_end
order by day desc
limit 1
