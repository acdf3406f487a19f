{{ config(materialized='incremental_by_bucket', order_by='(block_number, log_index)') }}

with

transfers as (
    select * from {{ ref('token_transfers') }}
    where {{ in_changed_buckets() }} and kind = 'transfer' and from_address != to_address
)

select
    transfers.block_number,
    transfers.log_index,
    assumeNotNull(transfers.block_timestamp) as block_timestamp,
    transfers.transaction_hash,
    transfers.token,
    transfers.token_address,
    transfers.from_address,
    transfers.to_address,
    transfers.amount,
    transfers.amount_usd
from transfers
inner join {{ source('eth_raw', 'whale_thresholds') }} as thresholds on transfers.token_address = thresholds.address
where if(
    thresholds.least_amount is null,
    transfers.amount_usd >= thresholds.least_usd,
    transfers.amount is null or toFloat64(transfers.amount) >= thresholds.least_amount
)
