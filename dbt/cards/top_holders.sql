with largest as (
    select
        address,
        balance,
        balance_raw
    from analytics.token_balances
    where token = chosen_token and balance_raw > 0
    order by balance_raw desc, address asc
    limit 25
)

select
    address as holder_address,
    names[address] as holder_name,
    balance,
    toFloat64(balance) / nullIf(toFloat64(supply), 0) as share,
    as_of_block,
    if(is_partial, 'History is partial, so some holders are unseen', '') as note
from largest
cross join analytics.token_holders
where token = chosen_token
order by balance_raw desc, address asc
