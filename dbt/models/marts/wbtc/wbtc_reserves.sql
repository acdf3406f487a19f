{{ config(materialized='whole_table', order_by='day') }}

with

days as (
    select
        *,
        'WBTC reserves' as reserve_feed,
        'WBTC/BTC' as peg_feed
    from {{ ref('daily_supply') }}
    where token = 'WBTC'
),

answers as (
    select * from {{ ref('feed_answers') }}
    where feed in ('WBTC reserves', 'WBTC/BTC')
)

select
    days.day,
    days.supply,
    custody.answer as reserves,
    custody.answer / nullIf(toFloat64(days.supply), 0) as reserve_ratio,
    custody.updated_at as reserves_updated_at,
    pegs.answer as peg,
    pegs.updated_at as peg_updated_at,
    days.is_partial_day,
    days.last_block
from days
asof left join answers as custody on days.reserve_feed = custody.feed and days.last_block >= custody.from_block
asof left join answers as pegs on days.peg_feed = pegs.feed and days.last_block >= pegs.from_block
