{{ config(materialized='incremental_by_bucket', order_by='(hour, pool)') }}

with

trades as (
    select
        *,
        (block_number, log_index) as place
    from {{ ref('dex_trades') }}
    where {{ in_changed_buckets() }}
)

select
    token,
    market,
    venue,
    pool,
    toStartOfHour(block_timestamp) as hour,
    max(trades.block_number) as block_number,
    count() as trade_count,
    {{ sum_amounts('token_amount') }} as token_volume,
    {{ sum_if_all_known('amount_usd') }} as usd_volume,
    argMin(price, place) as first_price,
    max(price) as highest_price,
    min(price) as lowest_price,
    argMax(price, place) as last_price,
    sumIf(toFloat64(token_amount), price is not null) as priced_volume,
    sum(price * toFloat64(token_amount)) as quote_volume,
    countIf(has_price_disagreement) as disagreement_count
from trades
group by token, market, venue, pool, hour, {{ bucket_of('trades.block_number') }}
