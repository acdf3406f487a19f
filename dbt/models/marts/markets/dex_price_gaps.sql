{{ config(materialized='whole_table', order_by='opened_at') }}

with

-- The open pieces of one spell, and the tick that closes it, have as many closings before them.
pieces as (
    select
        *,
        sum(not is_open) over (partition by market, stretch order by block_number rows unbounded preceding)
        - (not is_open) as spell
    from {{ ref('int_market_spells') }}
)

select
    token,
    market,
    argMaxIf(widest_pools.1, (widest_bps, block_number), is_open) as buy_pool,
    argMaxIf(widest_pools.2, (widest_bps, block_number), is_open) as sell_pool,
    min(block_number) as opened_block,
    min(block_timestamp) as opened_at,
    maxIfOrNull(block_number, not is_open) as closed_block,
    maxIfOrNull(block_timestamp, not is_open) as closed_at,
    closed_block - opened_block as blocks,
    closed_at - opened_at as seconds,
    assumeNotNull(maxIf(widest_bps, is_open)) as max_gap_bps
from pieces
group by token, market, stretch, spell
having countIf(is_open) > 0
