{{ config(materialized='incremental_by_bucket', order_by='block_number') }}

with

steps as (
    select * from {{ ref('int_balance_steps') }}
    where {{ in_changed_buckets() }} and holder_change != 0
)

select
    token_address,
    stretch,
    day,
    max(steps.block_number) as block_number,
    sum(steps.holder_change) as holder_change
from steps
group by token_address, stretch, day, {{ bucket_of('steps.block_number') }}
