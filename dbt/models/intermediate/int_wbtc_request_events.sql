{% set with_txid = '(uint256,address,uint256,string,string,uint256,bytes32)' %}

with

meanings as (
    select *
    from values (
        'topic0 String, kind String, status String',
        ({{ topic_of('MintRequestAdd' ~ with_txid) }}, 'mint', 'pending'),
        ({{ topic_of('MintConfirmed' ~ with_txid) }}, 'mint', 'confirmed'),
        ({{ topic_of('MintRejected' ~ with_txid) }}, 'mint', 'rejected'),
        ({{ topic_of('MintRequestCancel(uint256,address,bytes32)') }}, 'mint', 'cancelled'),
        ({{ topic_of('Burned(uint256,address,uint256,string,uint256,bytes32)') }}, 'burn', 'pending'),
        ({{ topic_of('BurnConfirmed' ~ with_txid) }}, 'burn', 'confirmed')
    )
),

factory_logs as (
    select
        logs.*,
        meanings.kind,
        meanings.status,
        meanings.status != 'cancelled' as has_details,
        has_details and (meanings.kind, meanings.status) != ('burn', 'pending') as has_txid
    from {{ ref('int_contract_logs') }} as logs
    inner join meanings on logs.topic0 = meanings.topic0
    where logs.contract_address in (
        select contracts.address from {{ source('eth_raw', 'contracts') }} as contracts
        where contracts.role = 'wbtc_factory'
    )
)

select
    block_number,
    log_index,
    block_timestamp,
    transaction_hash,
    contract_address as factory,
    kind,
    toUInt64({{ word_to_uint256('assumeNotNull(topic1)') }}) as nonce,
    status,
    {{ topic_to_address('topic2') }} as merchant,
    if(has_details, {{ uint_at('data', 0) }}, null) as amount_raw,
    if(has_details, {{ string_at('data', 1) }}, null) as btc_address,
    if(has_txid, {{ string_at('data', 2) }}, null) as btc_txid,
    -- Also on a confirmation, this field is the time of the request.
    if(has_details, toDateTime(toUInt32({{ uint_at('data', '2 + has_txid') }}), 'UTC'), null) as requested_at
from factory_logs
