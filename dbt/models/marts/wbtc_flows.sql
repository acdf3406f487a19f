with

wbtc_transfers as (
    select * from {{ ref('raw_ethereum_logs') }}
    where token = 'WBTC'
)

select
    from_address,
    {{ sum_amounts('amount') }} as total_wbtc
from wbtc_transfers
group by from_address
