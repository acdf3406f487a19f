select
    requested_at,
    concat(kind, ' ', nonce) as request,
    merchant as merchant_address,
    merchant_name,
    amount,
    status,
    seconds_to_settle,
    btc_txid
from analytics.wbtc_requests
where chosen_token = 'WBTC'
order by requested_at desc, kind asc, nonce desc
limit 25
