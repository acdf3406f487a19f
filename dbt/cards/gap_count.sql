select
    if(count() = 0 and trades_note != '', null, count()) as gaps,
    medianExactOrNullIf(seconds, closed_block is not null) as median_seconds,
    trades_note as note
from analytics.dex_price_gaps
where token = chosen_token and opened_block between window_first_block and window_last_block
having window_last_block > 0
