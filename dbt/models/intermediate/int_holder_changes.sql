{{ config(materialized='incremental_by_bucket', order_by='block_number') }}

with

steps as (
    select * from {{ ref('int_running_balances') }}
    where {{ in_changed_buckets() }} and address != {{ zero_address() }} and balance_raw is not null
)

select
    token_address,
    stretch,
    day,
    max(steps.block_number) as block_number,
    countIf(balance_raw != 0) - countIf(toInt256(balance_raw) != change_raw) as holder_change
from steps
group by token_address, stretch, day, {{ bucket_of('steps.block_number') }}
