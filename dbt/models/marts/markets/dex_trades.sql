{{ config(materialized='incremental_by_bucket', order_by='(block_number, log_index)') }}

with

swaps as (
    select * from {{ ref('int_swaps') }}
    where {{ in_changed_buckets() }}
),

signers as (
    select
        block_number,
        log_index,
        toNullable(tx_from) as tx_from
    from {{ ref('stg_swap_receipts') }}
    where {{ in_changed_buckets() }} and {{ is_swap() }}
),

prices as (
    select * from {{ ref('token_prices') }}
    where from_block <= {{ last_changed_block() }}
),

priced as (
    select
        swaps.* except (block_number, log_index, token_address),
        swaps.block_number as block_number,
        swaps.log_index as log_index,
        swaps.token_paid_raw < swaps.quote_paid_raw as is_buy,
        toUInt256(greatest(if(is_buy, -swaps.token_paid_raw, swaps.token_paid_raw), toInt256(0))) as token_raw,
        toUInt256(greatest(if(is_buy, swaps.quote_paid_raw, -swaps.quote_paid_raw), toInt256(0))) as quote_raw,
        bases.price_usd as token_price,
        quotes.price_usd as quote_price,
        coalesce(quotes.price_source != 'market' or bases.price_usd is null, false) as is_quote_surer
    from swaps
    asof left join prices as bases
        on swaps.token_address = bases.token_address and swaps.block_number >= bases.from_block
    asof left join prices as quotes
        on swaps.quote_address = quotes.token_address and swaps.block_number >= quotes.from_block
),

trades as (
    select
        priced.* except (pool, fee_ppm, quote_address),
        priced.pool as pool,
        priced.fee_ppm as fee_ppm,
        pools.venue,
        pools.market,
        pools.token,
        pools.token_address,
        pools.quote_symbol,
        pools.quote_address as quote_address,
        {{ to_amount('priced.token_raw', 'pools.token_decimals') }} as token_amount,
        {{ to_amount('priced.quote_raw', 'pools.quote_decimals') }} as quote_amount,
        toFloat64(priced.token_raw) / exp10(pools.token_decimals) * priced.token_price as token_usd,
        toFloat64(priced.quote_raw) / exp10(pools.quote_decimals) * priced.quote_price as quote_usd
    from priced
    inner join {{ ref('dex_pools') }} as pools on priced.pool = pools.pool
)

select
    trades.block_number as block_number,
    trades.log_index as log_index,
    trades.block_timestamp,
    trades.transaction_hash,
    toLowCardinality(trades.venue) as venue,
    toLowCardinality(trades.pool) as pool,
    toLowCardinality(trades.token) as token,
    toLowCardinality(trades.token_address) as token_address,
    toLowCardinality(trades.market) as market,
    toLowCardinality(if(trades.is_buy, 'buy', 'sell')) as side,
    trades.token_amount,
    trades.price,
    trades.mid_price,
    trades.fee_ppm,
    -- A price moves by 1% when about half a percent of the reserve is traded.
    if(trades.token_reserve = 0, 0, 0.005 * trades.token_reserve * trades.token_price) as depth_usd,
    {% for name, token_part, quote_part in [
        ('address', 'token_address', 'quote_address'),
        ('symbol', 'token', 'quote_symbol'),
        ('amount', 'token_amount', 'quote_amount'),
        ('amount_raw', 'token_raw', 'quote_raw'),
        ('usd', 'token_usd', 'quote_usd'),
    ] %}
        if(trades.is_buy, trades.{{ token_part }}, trades.{{ quote_part }}) as token_bought_{{ name }},
        if(trades.is_buy, trades.{{ quote_part }}, trades.{{ token_part }}) as token_sold_{{ name }},
    {% endfor %}
    if(trades.is_quote_surer, trades.quote_usd, trades.token_usd) as amount_usd,
    toBool(coalesce(
        trades.price is not null
        and abs(trades.token_usd - trades.quote_usd)
        > {{ var('price_tolerance') }} * greatest(trades.token_usd, trades.quote_usd),
        false
    )) as has_price_disagreement,
    trades.sender,
    trades.recipient,
    signers.tx_from
from trades
left join signers on trades.block_number = signers.block_number and trades.log_index = signers.log_index
