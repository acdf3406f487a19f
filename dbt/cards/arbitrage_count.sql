select
    if(count() = 0 and receipts_note != '', null, count()) as cycles,
    receipts_note as note
from analytics.dex_arbitrages
where token = chosen_token and block_number between window_first_block and window_last_block
having window_last_block > 0
