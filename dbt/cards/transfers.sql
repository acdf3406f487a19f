select sumOrNull(transfers) as total_transfers
from analytics.daily_activity
where token = chosen_token and day between window_start and window_end
