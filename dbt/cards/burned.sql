select
    if(count(burned) = count(), sumOrNull(toFloat64(burned)), null) as total_burned,
    chosen_token as unit
from analytics.daily_supply
where token = chosen_token and day between window_start and window_end
