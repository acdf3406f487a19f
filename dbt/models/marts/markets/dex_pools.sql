{{ config(materialized='whole_table', order_by='pool', meta={'takes_effect_at': 'from_block'}) }}

with

currencies as (
    select * from {{ ref('int_currencies') }}
),

tokens as (
    select groupArray(token_address) as addresses from {{ ref('stg_tokens') }}
),

quotes as (
    select
        groupArray(address) as addresses,
        groupArrayIf(address, is_dollar) as dollars
    from {{ source('eth_raw', 'quotes') }}
),

found as (
    select
        pool,
        venue,
        token0,
        token1,
        fee_ppm,
        min(first_block) as from_block
    from {{ ref('stg_pools') }}
    group by pool, venue, token0, token1, fee_ppm
),

-- The base is the project's token. Of two, it is the one that is less like money.
oriented as (
    select
        found.*,
        arrayMap(
            each -> (
                not has(tokens.addresses, each),
                has(quotes.dollars, each),
                each = {{ as_wrapped(zero_address()) }},
                has(quotes.addresses, each)
            ),
            [found.token0, found.token1]
        ) as likeness,
        toBool(likeness[1] <= likeness[2]) as is_base_token0,
        if(is_base_token0, found.token0, found.token1) as token_address,
        if(is_base_token0, found.token1, found.token0) as quote_address,
        {{ as_wrapped('quote_address') }} as market_quote
    from found
    cross join tokens
    cross join quotes
    where has(tokens.addresses, token_address)
)

select
    oriented.pool,
    oriented.venue,
    concat(
        replace(initcap(replace(oriented.venue, '_', ' ')), 'Sushiswap V2', 'SushiSwap'),
        ' ', bases.symbol, '/', counters.symbol, ' ',
        coalesce(concat(toString(oriented.fee_ppm / 10000), '%'), 'dynamic fee')
    ) as name,
    oriented.token0,
    oriented.token1,
    oriented.fee_ppm,
    oriented.is_base_token0,
    bases.symbol as token,
    oriented.token_address as token_address,
    bases.decimals as token_decimals,
    counters.symbol as quote_symbol,
    oriented.quote_address,
    counters.decimals as quote_decimals,
    concat(bases.symbol, '/', markets.symbol) as market,
    oriented.from_block as from_block
from oriented
inner join currencies as bases on oriented.token_address = bases.token_address
inner join currencies as counters on oriented.quote_address = counters.token_address
inner join currencies as markets on oriented.market_quote = markets.token_address
