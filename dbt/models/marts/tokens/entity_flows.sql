{{ config(materialized='incremental_table', order_by='(token, day)', meta={'takes_effect_at': 'last_block'}) }}

with

labels as (
    select * from {{ ref('int_labelled_addresses') }}
),

days as (
    {{ changed_days() }}
),

transfers as (
    {{ transfers_of('days') }}
),

labelled as (
    select
        transfers.token_address,
        transfers.day,
        transfers.amount,
        transfers.amount_usd,
        (senders.category, senders.entity) as sender,
        (receivers.category, receivers.entity) as receiver
    from transfers
    left join labels as senders on transfers.from_address = senders.address
    left join labels as receivers on transfers.to_address = receivers.address
    -- That also leaves out moves between two addresses of one entity.
    where sender != receiver
),

legs as (
    select
        *,
        is_inflow,
        if(is_inflow, receiver.1, sender.1) as category,
        if(is_inflow, receiver.2, sender.2) as entity
    from labelled
    array join [true, false] as is_inflow
    where entity != ''
),

flows as (
    select
        token_address,
        day,
        category,
        entity,
        {{ sum_amounts('amount', 'is_inflow') }} as inflow,
        {{ sum_amounts('amount', 'not is_inflow') }} as outflow,
        {{ sum_if_all_known('if(is_inflow, amount_usd, -amount_usd)') }} as net_flow_usd
    from legs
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
    days.is_partial_day,
    days.last_block
from flows
inner join days on flows.token_address = days.token_address and flows.day = days.day
