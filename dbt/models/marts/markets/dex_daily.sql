{{ config(materialized='table', order_by='day') }}

with

stretches as (
    {{ covered('trades') }}
),

whole_days as (
    select
        days.token,
        days.day
    from {{ ref('int_token_days') }} as days
    inner join stretches on days.token_address = stretches.token_address
    where
        not days.is_partial_day
        and stretches.first_block < days.first_block
        and days.last_block < stretches.last_block
)

select
    token,
    market,
    venue,
    pool,
    toDate(hour) as day,
    {{ pool_totals() }},
    toBool((token, day) not in (select whole_days.* from whole_days)) as is_partial_day
from {{ ref('int_pool_hours') }}
group by token, market, venue, pool, day
