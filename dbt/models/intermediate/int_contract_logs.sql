{{ config(materialized='incremental_by_bucket', order_by='(block_number, log_index)') }}

with

contracts as (
    select * from {{ source('eth_raw', 'contracts') }}
)

select
    block_number,
    log_index,
    assumeNotNull(logs.block_timestamp) as block_timestamp,
    transaction_hash,
    contract_address,
    topic0,
    topic1,
    topic2,
    data
from {{ ref('stg_logs') }} as logs
where
    {{ in_changed_buckets() }}
    and (
        contract_address in (
            select contracts.address from contracts
            where startsWith(contracts.role, 'wbtc_')
        )
        or topic0 in (
            {{ topic_of('AnswerUpdated(int256,uint256,uint256)') }},
            {{ topic_of('Pause()') }},
            {{ topic_of('Unpause()') }},
            {{ topic_of('OwnershipTransferred(address,address)') }}
        )
    )
