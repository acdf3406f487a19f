select
    sumOrNull(toFloat64(volume)) as total_volume,
    chosen_token as unit
from analytics.daily_activity
where token = chosen_token and day between window_start and window_end
