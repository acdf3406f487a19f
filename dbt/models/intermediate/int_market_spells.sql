{{ config(materialized='incremental_by_bucket', order_by='block_number', meta={'is_running': true}) }}

{# A pool that has not traded for about a day no longer has a price. #}
{% set freshness = 7200 %}

with

trades as (
    select * from {{ ref('dex_trades') }}
    where block_number between {{ first_changed_block() }} - {{ freshness }} and {{ last_changed_block() }}
),

pool_states as (
    select
        trades.token,
        trades.market,
        assumeNotNull(stretches.stretch) as stretch,
        trades.pool,
        trades.block_number,
        trades.block_timestamp,
        argMax((trades.mid_price, 1 - trades.fee_ppm / 1e6, trades.depth_usd), trades.log_index) as state
    from trades
    asof left join {{ ref('int_trade_stretches') }} as stretches
        on toString(trades.token_address) = stretches.token_address and trades.block_number >= stretches.from_block
    where stretches.stretch is not null
    group by trades.token, trades.market, stretch, trades.pool, trades.block_number, trades.block_timestamp
),

ticks as (
    select distinct
        token,
        market,
        stretch,
        block_number,
        block_timestamp
    from pool_states
    where {{ in_changed_buckets() }}
),

market_pools as (
    select distinct
        market,
        pool
    from trades
),

quotes as (
    select
        ticks.token as token,
        ticks.market as market,
        ticks.stretch as stretch,
        ticks.block_number as block,
        ticks.block_timestamp as block_time,
        market_pools.pool as pool,
        ticks.block_number - pool_states.block_number <= {{ freshness }}
        and coalesce(pool_states.state.3 >= {{ var('least_depth_usd') }}, true) as is_live,
        if(is_live, pool_states.state.1 * pool_states.state.2, null) as bid,
        if(is_live, pool_states.state.1 / pool_states.state.2, null) as ask
    from ticks
    inner join market_pools on ticks.market = market_pools.market
    asof left join pool_states
        on
            market_pools.pool = pool_states.pool
            and ticks.stretch = pool_states.stretch
            and ticks.block_number >= pool_states.block_number
),

spreads as (
    select
        token,
        market,
        stretch,
        block,
        block_time,
        10000 * (max(bid) / min(ask) - 1) as gap_bps,
        coalesce(gap_bps > 1e-6, false) as is_open,
        argMinIf(pool, (ask, pool), ask is not null) as cheapest,
        argMaxIf(pool, (bid, pool), bid is not null) as dearest
    from quotes
    group by token, market, stretch, block, block_time
),

-- Each closed tick ends a spell, so the open ticks that follow it share its count.
numbered as (
    select
        *,
        sum(not is_open) over (partition by market, stretch, {{ bucket_of('block') }} order by block) as closings,
        lagInFrame(is_open, 1, true) over (partition by market, stretch, {{ bucket_of('block') }} order by block)
            as follows_open
    from spreads
)

select
    token,
    market,
    stretch,
    is_open,
    min(block) as block_number,
    min(block_time) as block_timestamp,
    max(gap_bps) as widest_bps,
    argMax((cheapest, dearest), (gap_bps, block)) as widest_pools
from numbered
where is_open or follows_open
group by token, market, stretch, is_open, closings, {{ bucket_of('block') }}
