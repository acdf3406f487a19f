select
    sumOrNull(profit_usd) as gross_profit_usd,
    if(receipts_note = '' and count(profit_usd) < count(), 'Without cycles that have no price', receipts_note) as note
from analytics.dex_arbitrages
where token = chosen_token and block_number between window_first_block and window_last_block
