select
    holders,
    if(is_partial, 'At least: the loaded blocks do not show every holder', '') as note
from analytics.token_holders
where token = chosen_token
