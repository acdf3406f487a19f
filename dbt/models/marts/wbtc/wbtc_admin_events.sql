{{ config(materialized='whole_table', order_by='(block_number, log_index)') }}

with

signatures as (
    select
        {{ to_hex('keccak256(signature)') }} as topic0,
        splitByChar('(', signature)[1] as event
    from (select arrayJoin([
        'Pause()', 'Unpause()', 'Paused()', 'Unpaused()', 'OwnershipTransferred(address,address)',
        'FactorySet(address)', 'MembersSet(address)', 'CustodianSet(address)',
        'MerchantAdd(address)', 'MerchantRemove(address)'
    ]) as signature)
),

contracts as (
    select
        address,
        name
    from {{ source('eth_raw', 'contracts') }}
    where startsWith(role, 'wbtc_')
    union all
    select
        token_address as address,
        'token' as name
    from {{ ref('stg_tokens') }}
    where symbol = 'WBTC'
)

select
    logs.block_number,
    logs.log_index,
    logs.block_timestamp,
    logs.transaction_hash,
    contracts.name as contract,
    signatures.event,
    if(logs.topic1 is null, null, {{ topic_to_address('coalesce(logs.topic2, logs.topic1)') }}) as subject
from {{ ref('int_contract_logs') }} as logs
inner join contracts on logs.contract_address = contracts.address
inner join signatures on logs.topic0 = signatures.topic0
