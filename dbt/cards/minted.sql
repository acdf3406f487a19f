select
    if(count(minted) = count(), sumOrNull(toFloat64(minted)), null) as total_minted,
    chosen_token as unit
from analytics.daily_supply
where token = chosen_token and day between window_start and window_end
