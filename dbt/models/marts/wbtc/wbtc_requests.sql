{{ config(materialized='whole_table', order_by='(kind, nonce)') }}

with

in_state as (
    select
        contract_address as factory,
        if(function_name = 'getMintRequest', 'mint', 'burn') as kind,
        toUInt64({{ uint_at('output_data', 0) }}) as nonce,
        (block_number, toUInt32(4294967295)) as place,
        transform({{ string_at('output_data', 6) }}, ['approved', 'canceled'], ['confirmed', 'cancelled']) as status,
        {{ address_at('output_data', 1) }} as merchant,
        {{ uint_at('output_data', 2) }} as amount_raw,
        {{ string_at('output_data', 3) }} as btc_address,
        {{ string_at('output_data', 4) }} as btc_txid,
        toDateTime(toUInt32({{ uint_at('output_data', 5) }}), 'UTC') as requested_at,
        null as block_timestamp,
        null as transaction_hash
    from {{ ref('int_state_reads') }}
    where function_name in ('getMintRequest', 'getBurnRequest')
),

facts as (
    select
        factory,
        kind,
        nonce,
        (block_number, log_index) as place,
        status,
        merchant,
        amount_raw,
        btc_address,
        btc_txid,
        requested_at,
        block_timestamp,
        transaction_hash
    from {{ ref('int_wbtc_request_events') }}
    union all
    select * from in_state
),

-- Mints and burns each count from 0, and a burn's hash changes when it is confirmed, so neither is a key.
requests as (
    select
        factory,
        kind,
        nonce,
        {% for column in ['status', 'merchant', 'amount_raw', 'btc_address', 'btc_txid', 'requested_at'] %}
            argMax(facts.{{ column }}, place) as {{ column }},
        {% endfor %}
        maxIf(block_timestamp, facts.status != 'pending') as settled_at,
        maxIf(transaction_hash, facts.status = 'pending') as request_transaction_hash,
        maxIf(transaction_hash, facts.status != 'pending') as settlement_transaction_hash
    from facts
    group by factory, kind, nonce
)

select
    requests.factory,
    requests.kind,
    requests.nonce,
    requests.merchant,
    nullIf(labels.name, '') as merchant_name,
    {{ to_amount('requests.amount_raw', 8) }} as amount,
    requests.amount_raw,
    requests.status,
    coalesce(requests.btc_address, '') as btc_address,
    coalesce(requests.btc_txid, '') as btc_txid,
    toBool(match(btc_txid, '^[0-9a-fA-F]{64}$')) as is_btc_txid_valid,
    requests.requested_at,
    requests.settled_at,
    requests.settled_at - requests.requested_at as seconds_to_settle,
    requests.request_transaction_hash,
    requests.settlement_transaction_hash
from requests
left join {{ source('eth_raw', 'labels') }} as labels on requests.merchant = labels.address
where requests.factory in (select contracts.address from {{ source('eth_raw', 'contracts') }} as contracts)
