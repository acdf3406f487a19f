select
    day,
    active_addresses,
    if(is_partial_day, 'Partial day', '') as note
from analytics.daily_activity
where token = chosen_token and day between window_start and window_end
order by day
