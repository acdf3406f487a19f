{{ config(materialized='incremental_by_bucket', order_by='(address, block_number)', meta={'granularity': 1024}) }}

with

legs as (
    select * from {{ ref('int_transfer_legs') }}
    where {{ in_changed_buckets() }}
)

select
    token_address,
    stretch,
    address,
    day,
    max(legs.block_number) as block_number,
    sum(legs.change_raw) as change_raw,
    -- Anyone can forge a transfer of zero from any address.
    countIf(legs.change_raw != 0) > 0 and address != {{ zero_address() }} as is_active
from legs
group by token_address, stretch, address, day, {{ bucket_of('legs.block_number') }}
