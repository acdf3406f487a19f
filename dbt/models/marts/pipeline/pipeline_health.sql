{{ config(materialized='whole_table', order_by='tuple()') }}

with

by_token as (
    select
        minIfOrNull(first_block, subject = 'transfers' and is_covered) as low,
        maxIfOrNull(last_block, subject = 'transfers' and is_covered) as high,
        sumIf(blocks, subject = 'transfers' and not is_covered) as missing,
        sumIf(blocks, subject = 'trades' and not is_covered) as without_trades,
        sumIf(blocks, subject = 'receipts' and not is_covered) as without_receipts
    from {{ ref('pipeline_coverage') }}
    group by token_address
),

totals as (
    select
        min(low) as first_block,
        max(high) as last_block,
        max(missing) as missing_blocks,
        max(without_trades) as pending_trade_blocks,
        max(without_receipts) as pending_receipt_blocks
    from by_token
),

times as (
    select
        minOrNull(first_time) as first_block_time,
        maxOrNull(last_time) as last_block_time
    from {{ ref('int_block_times') }} as pieces
    where
        pieces.last_block >= (select totals.first_block from totals)
        and pieces.block_number <= (select totals.last_block from totals)
)

select
    chain.chain_id,
    totals.first_block,
    totals.last_block,
    times.first_block_time,
    times.last_block_time,
    totals.missing_blocks,
    totals.pending_trade_blocks,
    totals.pending_receipt_blocks
from {{ source('eth_raw', 'chain') }} as chain
cross join totals
cross join times
