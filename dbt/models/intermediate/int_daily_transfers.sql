{{ config(materialized='incremental_by_bucket', order_by='block_number') }}

with

transfers as (
    select
        *,
        kind = 'transfer' as is_ordinary
    from {{ ref('token_transfers') }}
    where {{ in_changed_buckets() }} and stretch is not null and amount_raw > 0
)

select
    token_address,
    toDate(assumeNotNull(block_timestamp)) as day,
    max(transfers.block_number) as block_number,
    countIf(is_ordinary) as transfer_count,
    {{ sum_amounts('amount', 'is_ordinary') }} as volume,
    sumIf(coalesce(amount_usd, 0), is_ordinary) as priced_usd,
    countIf(is_ordinary and amount_usd is null) as unpriced_count,
    {{ sum_amounts('amount', "kind = 'mint'") }} as minted,
    {{ sum_amounts('amount', "kind = 'burn'") }} as burned
from transfers
group by token_address, day, {{ bucket_of('transfers.block_number') }}
