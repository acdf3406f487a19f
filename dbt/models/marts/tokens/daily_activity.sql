{{ config(materialized='incremental_table', order_by='(token, day)', meta={'takes_effect_at': 'last_block'}) }}

with

days as (
    {{ changed_days() }}
),

transfers as (
    {{ transfers_of('days') }}
),

totals as (
    select
        token_address,
        day,
        countIf(kind = 'transfer') as transfer_count,
        {{ sum_amounts('amount', "kind = 'transfer'") }} as volume,
        sumIf(coalesce(amount_usd, 0), kind = 'transfer') as usd,
        countIf(kind = 'transfer' and amount_usd is null) as unpriced_transfers,
        uniqExactArray(arrayFilter(party -> party != {{ zero_address() }}, [from_address, to_address]))
            as active_addresses
    from transfers
    group by token_address, day
)

select
    days.token,
    days.day as day,
    totals.transfer_count as transfers,
    if(totals.transfer_count = 0, 0, totals.volume) as volume,
    if(totals.transfer_count > 0 and totals.unpriced_transfers = totals.transfer_count, null, totals.usd) as volume_usd,
    totals.unpriced_transfers,
    totals.active_addresses,
    days.is_partial_day,
    days.first_block,
    days.last_block
from days
left join totals on days.token_address = totals.token_address and days.day = totals.day
