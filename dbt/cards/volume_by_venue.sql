with volumes as (
    select
        hour as period,
        venue,
        volume_usd,
        'hour' as per,
        false as is_partial_day
    from analytics.dex_hourly
    where is_hourly and token = chosen_token and toDate(hour) between window_start and window_end
    union all
    select
        period_of(day) as period,
        venue,
        volume_usd,
        day_step as per,
        is_partial_day
    from analytics.dex_daily
    where not is_hourly and token = chosen_token and day between window_start and window_end
)

select
    period,
    replace(initcap(replace(venue, '_', ' ')), 'Sushiswap', 'SushiSwap') as venue_name,
    sum(volume_usd) as traded_usd,
    per,
    if(is_hourly, hour_note(period), period_note(period, max(is_partial_day))) as note
from volumes
group by period, per, venue
order by period, venue
