with

swaps as (
    select
        *,
        {{ pool_of_swap() }} as pool,
        {{ paid_into_pool(0) }} as paid0,
        {{ paid_into_pool(1) }} as paid1
    from {{ ref('stg_swap_receipts') }}
    where {{ is_swap() }}
),

vouched as (
    select
        swaps.* except (pool, token0, token1),
        swaps.pool as pool,
        coalesce(swaps.token0, pools.token0) as first_token,
        coalesce(swaps.token1, pools.token1) as second_token
    from swaps
    asof left join {{ ref('dex_pools') }} as pools on swaps.pool = pools.pool and swaps.block_number >= pools.from_block
    where first_token != ''
)

select
    block_number,
    log_index,
    block_timestamp,
    transaction_hash,
    tx_from,
    tx_to,
    gas_ether,
    pool,
    {{ as_wrapped('if(paid0 > 0, first_token, second_token)') }} as sold,
    {{ as_wrapped('if(paid0 > 0, second_token, first_token)') }} as bought,
    greatest(paid0, paid1) as sold_raw,
    -least(paid0, paid1) as bought_raw
from vouched
where sold_raw > 0 and bought_raw > 0
