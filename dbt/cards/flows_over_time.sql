select
    period_of(day) as period,
    category,
    if(count(net_flow) = count(), sum(toFloat64(net_flow)), null) as net_inflow,
    day_step as per,
    period_note(period, max(is_partial_day)) as note
from analytics.entity_flows
where token = chosen_token and day between window_start and window_end
group by period, category
order by period, category
