{{ config(materialized='incremental_by_bucket', order_by='block_number') }}

with

swaps as (
    select * from {{ ref('int_swaps') }}
    where {{ in_changed_buckets() }} and price is not null
),

quoted as (
    select
        swaps.block_number as block,
        swaps.block_timestamp,
        swaps.token_address as token_address,
        assumeNotNull(swaps.price * quotes.price_usd) as paid_usd,
        assumeNotNull(abs(swaps.quote_paid) * quotes.price_usd) as size_usd
    from swaps
    asof left join {{ ref('int_feed_prices') }} as quotes
        on swaps.quote_address = quotes.token_address and swaps.block_number >= quotes.from_block
    where abs(swaps.quote_paid) * quotes.price_usd >= {{ var('least_trade_usd') }}
),

windows as (
    select
        token_address,
        min(block) as block_number,
        max(block_timestamp) as price_updated_at,
        arraySort(groupArray((paid_usd, size_usd))) as trades,
        trades.1 as prices,
        arrayCumSum(trades.2) as volumes
    from quoted
    group by token_address, intDiv(block, 50)
)

-- The median by value, so that moving the price costs half of the window's volume.
select
    token_address,
    block_number,
    prices[arrayFirstIndex(volume -> 2 * volume >= volumes[-1], volumes)] as price_usd,
    price_updated_at
from windows
