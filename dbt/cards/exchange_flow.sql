select
    if(count(net_flow) = count(), sumOrNull(toFloat64(net_flow)), null) as net_inflow,
    chosen_token as unit
from analytics.entity_flows
where category = 'exchange' and token = chosen_token and day between window_start and window_end
