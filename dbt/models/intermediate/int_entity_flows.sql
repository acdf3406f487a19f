{{ config(materialized='incremental_by_bucket', order_by='block_number') }}

with

labels as (
    select * from {{ ref('int_labelled_addresses') }}
),

transfers as (
    select * from {{ ref('token_transfers') }}
    where {{ in_changed_buckets() }} and stretch is not null and amount_raw > 0
),

labelled as (
    select
        transfers.block_number as block,
        transfers.token_address,
        toDate(assumeNotNull(transfers.block_timestamp)) as day,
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
)

select
    token_address,
    day,
    category,
    entity,
    max(block) as block_number,
    {{ sum_amounts('amount', 'is_inflow') }} as inflow,
    {{ sum_amounts('amount', 'not is_inflow') }} as outflow,
    {{ sum_if_all_known('if(is_inflow, amount_usd, -amount_usd)') }} as net_flow_usd
from legs
group by token_address, day, category, entity, {{ bucket_of('block') }}
