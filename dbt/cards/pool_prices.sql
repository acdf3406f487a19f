with pools as (
    select
        pool,
        market,
        sum(toFloat64(volume)) as traded
    from analytics.dex_daily
    where token = chosen_token and day between window_start and window_end
    group by pool, market
),

busiest as (
    select arraySlice(arrayReverseSort((p, t) -> (t, p), groupArray(pool), groupArray(traded)), 1, 4) as top_pools
    from pools
    group by market
    order by sum(traded) desc, market asc
    limit 1
),

prices as (
    select
        hour as period,
        pool,
        vwap,
        volume,
        'hour' as per,
        false as is_partial_day
    from analytics.dex_hourly
    where is_hourly and token = chosen_token and toDate(hour) between window_start and window_end
    union all
    select
        period_of(day) as period,
        pool,
        vwap,
        volume,
        day_step as per,
        is_partial_day
    from analytics.dex_daily
    where not is_hourly and token = chosen_token and day between window_start and window_end
)

select
    period,
    pool_names[pool] as pool_name,
    avgWeighted(vwap, toFloat64(volume)) as price,
    per,
    if(is_hourly, hour_note(period), period_note(period, max(is_partial_day))) as note
from prices
where pool in (select arrayJoin(top_pools) from busiest) and volume > 0
group by period, per, pool_name
order by period, pool_name
