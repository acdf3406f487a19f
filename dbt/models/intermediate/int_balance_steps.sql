{{ config(
    materialized='incremental_by_bucket',
    order_by='(address, block_number)',
    meta={'is_running': true, 'granularity': 512}
) }}

with

changes as (
    select * from {{ ref('int_balance_changes') }}
    where {{ in_changed_buckets() }}
),

brought_forward as (
    select
        token_address,
        stretch,
        address,
        minOrNull(block_number) as first_block,
        sum(change_raw) as earlier_raw
    from {{ ref('int_balance_changes') }}
    where block_number < {{ first_changed_block() }} and address in (select changes.address from changes)
    group by token_address, stretch, address
)

select
    changes.token_address,
    changes.stretch,
    changes.address,
    changes.day,
    changes.block_number,
    changes.change_raw,
    brought_forward.earlier_raw + sum(changes.change_raw) over so_far as total_change_raw,
    coalesce(brought_forward.first_block, min(changes.block_number) over so_far) as first_moved_block
from changes
left join brought_forward
    on
        changes.token_address = brought_forward.token_address
        and changes.stretch = brought_forward.stretch
        and changes.address = brought_forward.address
window so_far as (
    partition by changes.address, changes.token_address, changes.stretch order by changes.block_number
    rows unbounded preceding
)
