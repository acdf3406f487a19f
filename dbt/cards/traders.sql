select
    tx_from as signer_address,
    names[coalesce(tx_from, '')] as signer_name,
    count() as swaps,
    sum(amount_usd) as traded_usd,
    sum(toFloat64(token_amount) * if(side = 'buy', 1, -1)) as net_bought,
    if(count(amount_usd) < count(), 'Some swaps have no price', '') as note
from analytics.dex_trades
where
    tx_from is not null
    and token = chosen_token and block_number between window_first_block and window_last_block
group by tx_from
order by traded_usd desc, swaps desc, tx_from asc
limit 25
union all
select
    null as signer_address,
    null as signer_name,
    null as swaps,
    null as traded_usd,
    null as net_bought,
    receipts_note as note
where receipts_note != ''
