select
    token,
    from_address as address,
    count() as transfers,
    {{ sum_amounts('amount') }} as total
from {{ ref('raw_ethereum_logs') }}
group by token, address
