select
    period_of(day) as period,
    if(count(minted) = count(), sum(toFloat64(minted)), null) as total_minted,
    if(count(burned) = count(), -sum(toFloat64(burned)), null) as total_burned,
    day_step as per,
    period_note(period, max(is_partial_day)) as note
from analytics.daily_supply
where token = chosen_token and day between window_start and window_end
group by period
order by period
