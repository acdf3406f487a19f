select
    if(count(volume) = count(), sumOrNull(toFloat64(volume)), null) as total_volume,
    chosen_token as unit,
    if(sum(unpriced_transfers) = 0, sumOrNull(volume_usd), null) as total_usd
from analytics.daily_activity
where token = chosen_token and day between window_start and window_end
