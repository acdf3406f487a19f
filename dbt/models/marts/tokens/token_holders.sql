{{ config(materialized='whole_table', order_by='token') }}

with

newest as (
    {{ newest_stretches() }}
),

totals as (
    select
        token_address,
        stretch,
        countIf(address != {{ zero_address() }} and closing_raw != 0) as holders,
        countIf(address != {{ zero_address() }} and closing_raw is null) as unknown_balances,
        anyIf(closing_raw, address = {{ zero_address() }}) as supply_raw,
        nullIf(toFloat64(supply_raw), 0) as whole,
        {{ adds_up('closing_raw') }} as is_whole,
        groupArrayIf(toFloat64(closing_raw), address != {{ zero_address() }} and closing_raw != 0) as balances,
        arrayReverseSort(balances) as ranked
    from {{ ref('int_holdings') }}
    group by token_address, stretch
)

select
    newest.token,
    newest.token_address as token_address,
    newest.last_block as as_of_block,
    totals.holders,
    totals.unknown_balances,
    {{ to_amount('totals.supply_raw', 'newest.decimals') }} as supply,
    arraySum(totals.ranked) / totals.whole as known_share,
    arraySum(arraySlice(totals.ranked, 1, 10)) / totals.whole as top_10_share,
    arraySum(arraySlice(totals.ranked, 1, 100)) / totals.whole as top_100_share,
    arraySum(balance -> balance * balance, totals.ranked) / (totals.whole * totals.whole) as hhi,
    toBool(not totals.is_whole) as is_partial
from newest
left join totals on newest.token_address = totals.token_address and newest.stretch = totals.stretch
