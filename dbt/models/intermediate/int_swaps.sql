{{ config(materialized='incremental_by_bucket', order_by='(block_number, log_index)') }}

with

logs as (
    select * from {{ ref('stg_logs') }}
    where {{ in_changed_buckets() }}
),

pools as (
    select * from {{ ref('dex_pools') }}
),

swaps as (
    select
        block_number,
        log_index,
        assumeNotNull(logs.block_timestamp) as block_timestamp,
        transaction_hash,
        {{ pool_of_swap() }} as pool,
        topic0 = {{ swap_topic(2) }} as is_v2,
        topic0 = {{ swap_topic(4) }} as is_v4,
        {{ paid_into_pool(0) }} as paid0,
        {{ paid_into_pool(1) }} as paid1,
        {{ topic_to_address('if(is_v4, topic2, topic1)') }} as sender,
        if(is_v4, null, {{ topic_to_address('topic2') }}) as recipient,
        -- As a float, since the square of this can need 320 bits.
        toFloat64({{ uint_at('data', 2) }}) / exp2(96) as sqrt_price,
        toFloat64({{ uint_at('data', 3) }}) as liquidity,
        if(is_v4, toUInt32({{ uint_at('data', 5) }}), null) as logged_fee
    from logs
    where {{ is_swap() }} and pool in (select pools.pool from pools)
),

-- A V2 pair logs its new reserves just before each swap.
syncs as (
    select
        block_number,
        toUInt32(log_index + 1) as swap_index,
        toFloat64({{ uint_at('data', 0) }}) as reserve0,
        toFloat64({{ uint_at('data', 1) }}) as reserve1
    from logs
    where topic0 = {{ topic_of('Sync(uint112,uint112)') }} and contract_address in (select pools.pool from pools)
),

with_state as (
    select
        swaps.*,
        if(swaps.is_v2, syncs.reserve0, swaps.liquidity / swaps.sqrt_price) as reserve0,
        if(swaps.is_v2, syncs.reserve1 / syncs.reserve0, swaps.sqrt_price * swaps.sqrt_price) as price0
    from swaps
    left join syncs on swaps.block_number = syncs.block_number and swaps.log_index = syncs.swap_index
)

select
    swaps.block_number,
    swaps.log_index,
    swaps.block_timestamp,
    swaps.transaction_hash,
    swaps.pool as pool,
    pools.token_address,
    pools.quote_address,
    if(pools.is_base_token0, swaps.paid0, swaps.paid1) as token_paid_raw,
    if(pools.is_base_token0, swaps.paid1, swaps.paid0) as quote_paid_raw,
    toFloat64(token_paid_raw) / exp10(pools.token_decimals) as token_paid,
    toFloat64(quote_paid_raw) / exp10(pools.quote_decimals) as quote_paid,
    if(token_paid * quote_paid < 0, -quote_paid / token_paid, null) as price,
    if(
        isFinite(swaps.price0) and swaps.price0 > 0,
        if(pools.is_base_token0, swaps.price0, 1 / swaps.price0) * exp10(pools.token_decimals - pools.quote_decimals),
        null
    ) as mid_price,
    -- In a concentrated pool, the reserve that a V2 pair would need to be as deep at this price.
    swaps.reserve0 * if(pools.is_base_token0, 1, swaps.price0) / exp10(pools.token_decimals) as token_reserve,
    coalesce(swaps.logged_fee, pools.fee_ppm, 0) as fee_ppm,
    swaps.sender,
    swaps.recipient
from with_state as swaps
inner join pools on swaps.pool = pools.pool
where swaps.block_number >= pools.from_block
