with

controller_burns as (
    select
        transaction_hash,
        token_address,
        from_address,
        amount_raw
    from {{ ref('token_mints_and_burns') }}
    where from_address in (
        select contracts.address from {{ source('eth_raw', 'contracts') }} as contracts
        where contracts.role = 'wbtc_controller'
    )
),

prices as (
    select * from {{ ref('token_prices') }}
    where token_address in (select tokens.token_address from {{ ref('stg_tokens') }} as tokens)
)

select
    transfers.block_number as block_number,
    transfers.log_index,
    transfers.block_timestamp,
    transfers.transaction_hash,
    transfers.token,
    transfers.token_address as token_address,
    transfers.from_address,
    transfers.to_address,
    multiIf(
        transfers.amount_raw = 0 or transfers.from_address = transfers.to_address, 'transfer',
        transfers.from_address = {{ zero_address() }}, 'mint',
        transfers.to_address = {{ zero_address() }}, 'burn',
        transfers.to_address in (select controller_burns.from_address from controller_burns)
        and (transfers.transaction_hash, transfers.token_address, transfers.to_address, transfers.amount_raw)
        in controller_burns, 'burn_deposit',
        'transfer'
    ) as kind,
    transfers.amount,
    transfers.amount_raw,
    prices.price_usd,
    prices.price_source,
    prices.price_updated_at,
    toFloat64(transfers.amount) * prices.price_usd as amount_usd,
    stretches.stretch
from {{ ref('raw_ethereum_logs') }} as transfers
asof left join prices on transfers.token_address = prices.token_address and transfers.block_number >= prices.from_block
asof left join {{ ref('int_transfer_stretches') }} as stretches
    on transfers.token_address = stretches.token_address and transfers.block_number >= stretches.from_block
