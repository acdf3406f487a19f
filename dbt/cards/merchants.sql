select
    merchant as merchant_address,
    merchant_name,
    multiIf(is_active is null, 'unknown', is_active, 'active', 'removed') as membership,
    mints,
    minted,
    burns,
    burned,
    last_request_at
from analytics.wbtc_merchants
where chosen_token = 'WBTC'
order by minted desc, merchant asc
