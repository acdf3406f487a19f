select
    holders,
    if(is_partial, 'At least: history is partial', '') as note
from analytics.token_holders
where token = chosen_token
