with largest as (
    select
        entity,
        if(count(net_flow) = count(), sum(toFloat64(net_flow)), null) as net_inflow
    from analytics.entity_flows
    where token = chosen_token and day between window_start and window_end
    group by entity
    order by abs(net_inflow) desc, entity asc
    limit 10
)

select
    entity,
    net_inflow
from largest
order by net_inflow desc
