{{ config(materialized='incremental_by_bucket', order_by='(address, block_number)', meta={'granularity': 512}) }}

with

calls as (
    select
        block_number,
        contract_address as token_address,
        function_name = 'totalSupply' as is_supply,
        if(is_supply, {{ zero_address() }}, {{ topic_to_address(argument_of('call_data')) }}) as address,
        {{ int_at('output_data', 0) }} as amount_raw
    from {{ ref('stg_contract_reads') }}
    where {{ in_changed_buckets() }} and function_name in ('balanceOf', 'totalSupply')
),

balances as (
    select
        block_number,
        token_address,
        address,
        amount_raw as balance_raw
    from calls
    where address != {{ zero_address() }}
    union all
    -- Some tokens let the zero address hold what is sent to it. To the transfers, that is burned.
    select
        block_number,
        token_address,
        address,
        sum(if(is_supply, amount_raw, -amount_raw)) as balance_raw
    from calls
    where address = {{ zero_address() }}
    group by block_number, token_address, address
    having countIf(is_supply) > 0
)

select
    balances.block_number,
    toLowCardinality(balances.token_address) as token_address,
    assumeNotNull(stretches.stretch) as stretch,
    balances.address,
    balances.balance_raw
from balances
asof left join {{ ref('int_transfer_stretches') }} as stretches
    on balances.token_address = stretches.token_address and balances.block_number >= stretches.from_block
where stretches.stretch is not null
