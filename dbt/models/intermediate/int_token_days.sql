{{ config(materialized='whole_table', order_by='(token_address, day)', meta={'takes_effect_at': 'last_block'}) }}

with

stretches as (
    {{ covered('transfers') }}
),

trade_stretches as (
    {{ covered('trades') }}
),

days as (
    select
        times.day,
        min(times.block_number) as first_block,
        max(times.last_block) as last_block
    from {{ ref('int_block_times') }} as times
    group by times.day
),

seen_days as (
    select
        stretches.token_address,
        stretches.first_block as stretch,
        days.day,
        greatest(days.first_block, stretches.first_block) as day_first_block,
        least(days.last_block, stretches.last_block) as day_last_block
    from stretches
    cross join days
    where days.first_block <= stretches.last_block and days.last_block >= stretches.first_block
),

-- A day on which nothing was logged is still covered.
every_day as (
    select
        token_address,
        stretch,
        toDate(arrayJoin(range(toUInt32(min(day)), toUInt32(max(day)) + 1))) as calendar_day,
        calendar_day = min(day) or calendar_day = max(day) as is_edge
    from seen_days
    group by token_address, stretch
),

bounded as (
    select
        every_day.token_address,
        every_day.stretch as day_stretch,
        every_day.calendar_day,
        every_day.is_edge,
        if(seen_days.day = every_day.calendar_day, seen_days.day_first_block, seen_days.day_last_block + 1) as low,
        seen_days.day_last_block as high
    from every_day
    asof left join seen_days
        on
            every_day.token_address = seen_days.token_address
            and every_day.stretch = seen_days.stretch
            and every_day.calendar_day >= seen_days.day
),

token_days as (
    select
        token_address,
        calendar_day as day,
        max(day_stretch) as stretch,
        toUInt32(min(low)) as first_block,
        max(high) as last_block,
        toBool(max(is_edge)) as is_partial_day
    from bounded
    group by token_address, calendar_day
)

select
    tokens.symbol as token,
    token_days.token_address as token_address,
    token_days.day,
    token_days.stretch,
    token_days.first_block as first_block,
    token_days.last_block as last_block,
    token_days.is_partial_day,
    toBool(not token_days.is_partial_day and token_days.last_block < trade_stretches.last_block) as has_all_trades
from token_days
inner join {{ ref('stg_tokens') }} as tokens on token_days.token_address = tokens.token_address
asof left join trade_stretches
    on token_days.token_address = trade_stretches.token_address and token_days.first_block > trade_stretches.first_block
