select
    sumOrNull(volume_usd) as dex_volume_usd,
    sumOrNull(trades) as swaps,
    if(trades_note = '' and count(volume_usd) < count(), 'At least: some swaps have no price', trades_note) as note
from analytics.dex_daily
where token = chosen_token and day between window_start and window_end
