select
    period_of(day) as period,
    argMax(toFloat64(reserves), day) as closing_reserves,
    argMax(toFloat64(supply), day) as closing_supply,
    day_step as per,
    period_note(period, max(is_partial_day)) as note
from analytics.wbtc_reserves
where chosen_token = 'WBTC' and day between window_start and window_end
group by period
order by period
