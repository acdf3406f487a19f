select
    pool as pool_address,
    pool_names[pool] as pool_name,
    sum(trades) as swaps,
    if(count(volume) = count(), sum(toFloat64(volume)), null) as traded,
    if(count(volume_usd) = count(), sum(volume_usd), null) as traded_usd,
    sum(disagreements) as flagged
from analytics.dex_daily
where token = chosen_token and day between window_start and window_end
group by pool
order by traded desc, pool asc
limit 25
