{{ config(materialized='table', order_by='(token, day)') }}

with

totals as (
    select
        token_address,
        day,
        sum(transfer_count) as transfers,
        {{ sum_amounts('pieces.volume') }} as volume,
        sum(priced_usd) as usd,
        sum(unpriced_count) as unpriced_transfers
    from {{ ref('int_daily_transfers') }} as pieces
    group by token_address, day
),

addresses as (
    select
        token_address,
        day,
        uniqExact(address) as active_addresses
    from {{ ref('int_balance_changes') }}
    where is_active
    group by token_address, day
)

select
    days.token,
    days.day as day,
    totals.transfers,
    if(totals.transfers = 0, 0, totals.volume) as volume,
    if(totals.transfers > 0 and totals.unpriced_transfers = totals.transfers, null, totals.usd) as volume_usd,
    totals.unpriced_transfers,
    addresses.active_addresses,
    days.is_partial_day,
    days.first_block,
    days.last_block
from {{ ref('int_token_days') }} as days
left join totals on days.token_address = totals.token_address and days.day = totals.day
left join addresses on days.token_address = addresses.token_address and days.day = addresses.day
