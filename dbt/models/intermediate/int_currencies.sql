{{ config(materialized='whole_table', order_by='token_address', meta={'takes_effect_at': 'from_block'}) }}

with

candidates as (
    select
        token_address,
        symbol,
        toNullable(decimals) as decimals,
        toUInt32(0) as from_block,
        1 as trust
    from {{ ref('stg_tokens') }}
    union all
    select
        address as token_address,
        assumeNotNull(quotes.symbol) as symbol,
        decimals,
        0 as from_block,
        2 as trust
    from {{ source('eth_raw', 'quotes') }} as quotes
    where quotes.symbol is not null
    {% for i in [0, 1] %}
        union all
        -- Any token can call itself USDC, so a stranger's name carries the start of its address.
        select
            token{{ i }} as token_address,
            concat(coalesce(symbol{{ i }}, '?'), ' (', left(token{{ i }}, 8), ')') as symbol,
            toUInt8(decimals{{ i }}) as decimals,
            first_block as from_block,
            3 as trust
        from {{ ref('stg_pools') }}
    {% endfor %}
)

select
    token_address,
    symbol,
    decimals,
    from_block
from candidates
order by token_address, trust, from_block, symbol, decimals
limit 1 by token_address
