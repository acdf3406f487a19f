{{ config(materialized='whole_table', order_by='(token, day)') }}

with

changes as (
    select
        changes.* except (token_address),
        changes.token_address as token_address
    from {{ ref('token_mints_and_burns') }} as changes
    asof left join {{ ref('int_transfer_stretches') }} as stretches
        on changes.token_address = stretches.token_address and changes.block_number >= stretches.from_block
    where stretches.stretch is not null
),

totals as (
    select
        token_address,
        toDate(block_timestamp) as day,
        true as has_transfers,
        {{ sum_amounts('amount', "kind = 'mint'") }} as minted,
        {{ sum_amounts('amount', "kind = 'burn'") }} as burned
    from changes
    group by token_address, day
),

supply_ends as (
    select * from {{ ref('int_holdings') }}
    where address = {{ zero_address() }}
),

supply_steps as (
    select
        token_address,
        stretch,
        block_number,
        balance_raw
    from {{ ref('int_running_balances') }}
    where address = {{ zero_address() }}
    union all
    select
        token_address,
        stretch,
        0 as block_number,
        opening_raw as balance_raw
    from supply_ends
),

days as (
    select
        *,
        day = max(day) over (partition by token_address, stretch) as is_last_day
    from {{ ref('int_token_days') }}
)

select
    days.token,
    days.day as day,
    if(totals.has_transfers, totals.minted, 0) as minted,
    if(totals.has_transfers, totals.burned, 0) as burned,
    if(days.is_last_day, supply_ends.closing_raw, supply_steps.balance_raw) as supply_raw,
    {{ to_amount('supply_raw', 'tokens.decimals') }} as supply,
    prices.price_usd,
    days.is_partial_day as is_partial_day,
    days.last_block as last_block
from days
inner join {{ ref('stg_tokens') }} as tokens on days.token_address = tokens.token_address
left join totals on days.token_address = totals.token_address and days.day = totals.day
left join supply_ends on days.token_address = supply_ends.token_address and days.stretch = supply_ends.stretch
asof left join supply_steps
    on
        days.token_address = supply_steps.token_address
        and days.stretch = supply_steps.stretch
        and days.last_block >= supply_steps.block_number
asof left join {{ ref('token_prices') }} as prices
    on days.token_address = prices.token_address and days.last_block >= prices.from_block
