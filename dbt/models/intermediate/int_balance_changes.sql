{{ config(materialized='incremental_by_bucket', order_by='(address, block_number)', meta={'granularity': 512}) }}

with

legs as (
    select * from {{ ref('int_transfer_legs') }}
    where {{ in_changed_buckets() }}
)

select
    toLowCardinality(legs.token_address) as token_address,
    stretch,
    address,
    day,
    max(legs.block_number) as block_number,
    sum(legs.change_raw) as change_raw
from legs
group by legs.token_address, stretch, address, day, {{ bucket_of('legs.block_number') }}
