select
    steps.token_address as token_address,
    steps.stretch as stretch,
    steps.address as address,
    steps.day,
    steps.block_number,
    steps.change_raw,
    if(openings.is_unknown, null, toUInt256(openings.balance_raw + steps.total_change_raw)) as balance_raw
from {{ ref('int_balance_steps') }} as steps
left join {{ ref('int_opening_balances') }} as openings
    on
        steps.token_address = openings.token_address
        and steps.stretch = openings.stretch
        and steps.address = openings.address
