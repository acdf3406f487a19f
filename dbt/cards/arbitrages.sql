select
    block_timestamp,
    tx_from as signer_address,
    names[coalesce(tx_from, '')] as signer_name,
    route,
    profit_usd as gross_profit_usd,
    gas_usd,
    transaction_hash,
    '' as note
from analytics.dex_arbitrages
where token = chosen_token and block_number between window_first_block and window_last_block
order by profit_usd desc, block_number desc, log_index desc
limit 25
union all
select
    null as block_timestamp,
    null as signer_address,
    null as signer_name,
    null as route,
    null as gross_profit_usd,
    null as gas_usd,
    null as transaction_hash,
    receipts_note as note
where receipts_note != ''
