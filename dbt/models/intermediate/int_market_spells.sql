{{ config(materialized='incremental_by_bucket', order_by='block_number', meta={'is_running': true}) }}

{# A pool that has not traded for about a day no longer has a price. #}
{% set freshness = 7200 %}

with

trades as (
    select * from {{ ref('dex_trades') }}
    where block_number between {{ first_changed_block() }} - {{ freshness }} and {{ last_changed_block() }}
),

-- Each tick meets every pool of its market, so that part works on numbers instead of text.
markets as (
    select
        sipHash64(market) as market_id,
        any(trades.token) as token_symbol,
        any(trades.market) as market_name,
        arraySort(groupUniqArray(toString(pool))) as pools,
        arrayMap(each -> sipHash64(each), pools) as pool_ids
    from trades
    group by market_id
),

pool_states as (
    select
        sipHash64(trades.market) as market_id,
        assumeNotNull(stretches.stretch) as stretch,
        sipHash64(trades.pool) as pool_id,
        trades.block_number as block,
        trades.block_timestamp as block_time,
        trades.mid_price * if(coalesce(trades.depth_usd >= {{ var('least_depth_usd') }}, true), 1, null) as price,
        1 - trades.fee_ppm / 1e6 as after_fee
    from trades
    asof left join {{ ref('int_trade_stretches') }} as stretches
        on toString(trades.token_address) = stretches.token_address and trades.block_number >= stretches.from_block
    where stretches.stretch is not null
    order by trades.block_number desc, trades.log_index desc
    limit 1 by pool_id, block
),

ticks as (
    select distinct
        market_id,
        stretch,
        block as block_number,
        block_time
    from pool_states
    where {{ in_changed_buckets() }}
),

market_pools as (
    select
        market_id,
        pool_id,
        place
    from markets
    array join pool_ids as pool_id, arrayEnumerate(pool_ids) as place
),

quotes as (
    select
        ticks.market_id as market_id,
        ticks.stretch as stretch,
        ticks.block_number as block,
        ticks.block_time as block_time,
        market_pools.place,
        if(ticks.block_number - pool_states.block <= {{ freshness }}, pool_states.price, null) as live_price,
        live_price * pool_states.after_fee as bid,
        live_price / pool_states.after_fee as ask
    from ticks
    inner join market_pools on ticks.market_id = market_pools.market_id
    asof left join pool_states
        on
            market_pools.pool_id = pool_states.pool_id
            and ticks.stretch = pool_states.stretch
            and ticks.block_number >= pool_states.block
),

spreads as (
    select
        market_id,
        stretch,
        block,
        any(block_time) as tick_time,
        10000 * (max(bid) / min(ask) - 1) as gap_bps,
        coalesce(gap_bps > 1e-6, false) as is_open,
        -- The nudge settles a tie the same way in every build.
        coalesce(argMin(place, ask * (1 + place * 1e-15)), 0) as cheapest,
        coalesce(argMax(place, bid * (1 + place * 1e-15)), 0) as dearest
    from quotes
    group by market_id, stretch, block
),

-- Each closed tick ends a spell, so the open ticks that follow it share its count.
numbered as (
    select
        *,
        sum(not is_open) over earlier as closings,
        lagInFrame(is_open, 1, true) over earlier as follows_open
    from spreads
    window earlier as (partition by market_id, stretch, {{ bucket_of('block') }} order by block)
),

spells as (
    select
        market_id,
        stretch,
        is_open,
        min(block) as block_number,
        min(tick_time) as block_timestamp,
        max(gap_bps) as widest_bps,
        argMax((cheapest, dearest), (gap_bps, block)) as places
    from numbered
    where is_open or follows_open
    group by market_id, stretch, is_open, closings, {{ bucket_of('block') }}
)

select
    markets.token_symbol as token,
    markets.market_name as market,
    spells.stretch,
    spells.is_open,
    spells.block_number,
    spells.block_timestamp,
    spells.widest_bps,
    (markets.pools[spells.places.1], markets.pools[spells.places.2]) as widest_pools
from spells
inner join markets on spells.market_id = markets.market_id
