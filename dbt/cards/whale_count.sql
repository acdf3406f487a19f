select
    count() as moves,
    if(count(amount_usd) = moves, sumOrNull(amount_usd), null) as moved_usd
from analytics.whale_moves
where token = chosen_token and block_number between window_first_block and window_last_block
having window_last_block > 0
