with

day_ends as (
    select
        token_address,
        address,
        day,
        tupleElement(argMax(tuple(steps.balance_raw), block_number), 1) as balance_raw
    from {{ ref('int_running_balances') }} as steps
    where address != {{ zero_address() }}
    group by token_address, address, day
)

select
    tokens.symbol as token,
    day_ends.address,
    day_ends.day,
    {{ to_amount('day_ends.balance_raw', 'tokens.decimals') }} as balance,
    day_ends.balance_raw
from day_ends
inner join {{ ref('stg_tokens') }} as tokens on day_ends.token_address = tokens.token_address
