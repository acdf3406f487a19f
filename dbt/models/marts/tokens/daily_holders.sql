{{ config(materialized='whole_table', order_by='(token, day)') }}

with

openings as (
    select
        token_address,
        stretch,
        countIf(address != {{ zero_address() }} and opening_raw != 0) as holders,
        count(opening_raw) > 0 as is_known,
        {{ adds_up('opening_raw') }} as is_whole
    from {{ ref('int_holdings') }}
    group by token_address, stretch
),

changes as (
    select
        token_address,
        stretch,
        day,
        sum(sum(holder_change)) over (partition by token_address, stretch order by day) as since_opening
    from {{ ref('int_holder_changes') }}
    group by token_address, stretch, day
)

select
    days.token,
    days.day as day,
    if(openings.is_known, openings.holders + changes.since_opening, null) as holders,
    toBool(not openings.is_whole) as is_partial,
    days.is_partial_day
from {{ ref('int_token_days') }} as days
left join openings on days.token_address = openings.token_address and days.stretch = openings.stretch
asof left join changes
    on days.token_address = changes.token_address and days.stretch = changes.stretch and days.day >= changes.day
