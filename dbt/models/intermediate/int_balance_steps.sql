{{ config(
    materialized='incremental_by_bucket',
    order_by='(address, block_number)',
    meta={'is_running': true, 'granularity': 256}
) }}

with

changes as (
    select * from {{ ref('int_balance_changes') }}
    where {{ in_changed_buckets() }}
),

before_changes as (
    select
        token_address,
        stretch,
        address,
        0 as is_unknown,
        change_raw as balance_raw
    from {{ ref('int_balance_changes') }}
    where block_number < {{ first_changed_block() }} and address in (select changes.address from changes)
    union all
    select
        token_address,
        stretch,
        address,
        is_unknown,
        balance_raw
    from {{ ref('int_opening_balances') }}
    where address in (select changes.address from changes)
),

brought_forward as (
    select
        token_address,
        stretch,
        address,
        max(before_changes.is_unknown) as is_unknown,
        sum(before_changes.balance_raw) as earlier_raw
    from before_changes
    group by token_address, stretch, address
),

steps as (
    select
        changes.*,
        brought_forward.is_unknown,
        brought_forward.earlier_raw + sum(changes.change_raw) over (
            partition by changes.address, changes.token_address, changes.stretch order by changes.block_number
            rows unbounded preceding
        ) as running_raw
    from changes
    left join brought_forward
        on
            changes.token_address = brought_forward.token_address
            and changes.stretch = brought_forward.stretch
            and changes.address = brought_forward.address
)

select
    token_address,
    stretch,
    address,
    day,
    block_number,
    if(is_unknown, null, toUInt256(running_raw)) as balance_raw,
    toInt8(if(is_unknown or address = {{ zero_address() }}, 0, (running_raw != 0) - (running_raw != change_raw)))
        as holder_change
from steps
