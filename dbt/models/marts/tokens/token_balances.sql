with

newest as (
    {{ newest_stretches() }}
)

select
    newest.token,
    holdings.address,
    {{ to_amount('holdings.closing_raw', 'newest.decimals') }} as balance,
    holdings.closing_raw as balance_raw,
    toString(holdings.token_address) as token_address,
    newest.last_block as as_of_block
from {{ ref('int_holdings') }} as holdings
inner join newest on holdings.token_address = newest.token_address and holdings.stretch = newest.stretch
where holdings.address != {{ zero_address() }} and (holdings.closing_raw is null or holdings.closing_raw != 0)
