{{ config(materialized='incremental_table', order_by='day', meta={'takes_effect_at': 'last_block'}) }}

with

days as (
    {{ changed_days() }}
),

hours as (
    select
        *,
        toDate(hour) as day
    from {{ ref('int_pool_hours') }}
    where hour >= (select toDateTime(min(days.day), 'UTC') from days)
)

select
    hours.token as token,
    hours.market,
    hours.venue,
    hours.pool,
    hours.day as day,
    {{ pool_totals() }},
    toBool(not days.has_all_trades) as is_partial_day,
    days.last_block
from hours
inner join days on hours.token = days.token and hours.day = days.day
where {{ bucket_of('hours.block_number') }} <= {{ bucket_of('days.last_block') }}
group by hours.token, hours.market, hours.venue, hours.pool, hours.day, days.has_all_trades, days.last_block
