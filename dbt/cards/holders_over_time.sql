select
    period_of(day) as period,
    argMax(holders, day) as closing_holders,
    day_step as per,
    period_note(period, max(is_partial_day)) as note,
    if(max(is_partial), 'At least: history is partial', '') as caveat
from analytics.daily_holders
where token = chosen_token and day between window_start and window_end
group by period
order by period
