{{ config(materialized='incremental_by_bucket', order_by='(block_number, log_index)') }}

with

tokens as (
    select * from {{ ref('stg_tokens') }}
),

logs as (
    select * from {{ ref('stg_logs') }}
    where {{ in_changed_buckets() }}
),

extracted_transfers as (
    select * from {{ ref('stg_erc20_transfers') }}
    where {{ in_changed_buckets() }}
),

transfers_in_logs as (
    select
        block_number,
        log_index,
        block_timestamp,
        transaction_hash,
        contract_address as token_address,
        {{ topic_to_address('topic1') }} as from_address,
        {{ topic_to_address('topic2') }} as to_address,
        {{ word_to_uint256('data') }} as amount_raw
    from logs
    -- ERC-721 shares topic0, but has a fourth topic, which is an id and not an amount.
    where
        topic0 = '0xddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef'
        and topic2 is not null
        and topic3 is null
        and n_data_bytes = 32
),

transfers_from_both as (
    select * from transfers_in_logs
    union all
    select * from extracted_transfers
),

project_transfers as (
    select * from transfers_from_both
    where token_address in (select tokens.token_address from tokens)
    -- A transfer that is in both datasets is the same in both, so either copy will do.
    limit 1 by block_number, log_index -- noqa: AM09
)

select
    transfers.block_number,
    transfers.log_index,
    tokens.symbol as token,
    transfers.from_address,
    transfers.to_address,
    {{ to_amount('transfers.amount_raw', 'tokens.decimals') }} as amount,
    transfers.amount_raw,
    transfers.token_address,
    transfers.transaction_hash,
    transfers.block_timestamp
from project_transfers as transfers
inner join tokens on transfers.token_address = tokens.token_address
