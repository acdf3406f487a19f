select
    period_of(day) as period,
    round(avg(active_addresses)) as addresses,
    day_step as per,
    period_note(period, max(is_partial_day)) as note
from analytics.daily_activity
where token = chosen_token and day between window_start and window_end
group by period
order by period
