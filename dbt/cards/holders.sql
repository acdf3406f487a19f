select
    holders,
    if(is_partial, 'At least: only addresses seen in the loaded blocks', '') as note
from analytics.token_holders
where token = chosen_token
