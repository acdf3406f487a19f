{{ config(materialized='incremental_by_bucket', order_by='block_number') }}

with

timed_blocks as (
    {% for name in ['stg_logs', 'stg_erc20_transfers', 'stg_contract_reads'] %}
        {{ 'union all' if not loop.first }}
        select
            block_number as block,
            assumeNotNull(block_timestamp) as block_time
        from {{ ref(name) }}
        where {{ in_changed_buckets() }} and block_timestamp is not null
    {% endfor %}
)

select
    min(block) as block_number,
    max(block) as last_block,
    toDate(block_time) as day,
    min(block_time) as first_time,
    max(block_time) as last_time
from timed_blocks
group by day, {{ bucket_of('block') }}
