select
    period_of(day) as period,
    min(peg) as lowest_peg,
    day_step as per,
    period_note(period, max(is_partial_day)) as note
from analytics.wbtc_reserves
where chosen_token = 'WBTC' and day between window_start and window_end
group by period
order by period
