{{ config(materialized='incremental_by_bucket', order_by='(block_number, log_index)') }}

with

-- One mint is logged three times and one burn up to five, so only the Transfer counts.
supply_changes as (
    select
        *,
        if(from_address = {{ zero_address() }}, 'mint', 'burn') as kind
    from {{ ref('raw_ethereum_logs') }}
    where
        {{ in_changed_buckets() }}
        and (from_address = {{ zero_address() }}) != (to_address = {{ zero_address() }})
        and amount_raw > 0
),

requests as (
    select
        transaction_hash,
        log_index,
        kind,
        'WBTC' as token,
        assumeNotNull(amount_raw) as requested_raw,
        toNullable(nonce) as nonce,
        toNullable(merchant) as merchant,
        btc_txid
    from {{ ref('int_wbtc_request_events') }}
    where {{ in_changed_buckets() }} and (kind, status) in (('mint', 'confirmed'), ('burn', 'pending'))
)

select
    changes.block_number as block_number,
    changes.log_index as log_index,
    assumeNotNull(changes.block_timestamp) as block_timestamp,
    changes.transaction_hash as transaction_hash,
    changes.token as token,
    changes.token_address as token_address,
    changes.kind as kind,
    -- WBTC is burned by its Controller, on a merchant's behalf.
    if(changes.kind = 'mint', changes.to_address, coalesce(requests.merchant, changes.from_address)) as address,
    changes.from_address,
    changes.amount,
    changes.amount_raw,
    toFloat64(changes.amount) * prices.price_usd as amount_usd,
    requests.nonce,
    requests.btc_txid
from supply_changes as changes
asof left join requests
    on
        changes.transaction_hash = requests.transaction_hash
        and changes.token = requests.token
        and changes.kind = requests.kind
        and changes.amount_raw = requests.requested_raw
        and changes.log_index < requests.log_index
asof left join {{ ref('token_prices') }} as prices
    on changes.token_address = prices.token_address and changes.block_number >= prices.from_block
