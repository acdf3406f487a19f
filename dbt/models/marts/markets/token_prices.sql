{{ config(
    materialized='incremental_table', order_by='(token_address, from_block)', meta={'takes_effect_at': 'from_block'}
) }}

with

feed_prices as (
    select * from {{ ref('int_feed_prices') }}
),

market_prices as (
    select
        token_address,
        block_number as from_block,
        toNullable(price_usd) as price_usd,
        toNullable(price_updated_at) as price_updated_at
    from {{ ref('int_market_prices') }}
    union all
    select
        token_address,
        from_block,
        null as price_usd,
        null as price_updated_at
    from {{ ref('int_trade_stretches') }}
    where
        stretch is null
        and (token_address, from_block) not in (
            select
                traded.token_address,
                traded.block_number
            from {{ ref('int_market_prices') }} as traded
            where traded.block_number >= {{ first_changed_block() }}
        )
),

-- The blocks from which a token has no feed to go by.
unfed as (
    select
        market_prices.token_address as token_address,
        market_prices.from_block as from_block
    from market_prices
    asof left join feed_prices
        on
            market_prices.token_address = feed_prices.token_address
            and market_prices.from_block >= feed_prices.from_block
    where feed_prices.price_usd is null and market_prices.from_block >= {{ first_changed_block() }}
    union distinct
    select
        token_address,
        from_block
    from feed_prices
    where price_usd is null
)

select
    token_address,
    from_block,
    price_usd,
    price_source,
    price_updated_at
from feed_prices
where price_usd is not null
union all
select
    unfed.token_address,
    unfed.from_block,
    market_prices.price_usd,
    if(market_prices.price_usd is null, null, 'market') as price_source,
    market_prices.price_updated_at
from unfed
asof left join market_prices
    on unfed.token_address = market_prices.token_address and unfed.from_block >= market_prices.from_block
