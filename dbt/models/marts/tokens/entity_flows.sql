{{ config(materialized='table', order_by='(token, day)') }}

with

flows as (
    select
        token_address,
        day,
        category,
        entity,
        {{ sum_amounts('pieces.inflow') }} as inflow,
        {{ sum_amounts('pieces.outflow') }} as outflow,
        {{ sum_if_all_known('pieces.net_flow_usd') }} as net_flow_usd
    from {{ ref('int_entity_flows') }} as pieces
    group by token_address, day, category, entity
)

select
    days.token,
    flows.day as day,
    flows.category,
    flows.entity,
    flows.inflow,
    flows.outflow,
    flows.inflow - flows.outflow as net_flow,
    flows.net_flow_usd,
    days.is_partial_day
from flows
inner join {{ ref('int_token_days') }} as days on flows.token_address = days.token_address and flows.day = days.day
