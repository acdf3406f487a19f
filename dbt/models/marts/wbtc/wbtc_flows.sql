select
    address as from_address,
    total as total_wbtc
from {{ ref('token_senders') }}
where token = 'WBTC'
