select
    arrayJoin(arrayFilter(text -> text != '', [
        concat(
            chosen_token, ' from ', min(day), ' to ', max(day), ' (UTC), blocks ',
            window_first_block, ' to ', window_last_block, '.'
        ),
        if(partial_days > 0, concat('Days that are only partly loaded: ', partial_days, '.'), '')
    ])) as remark
from analytics.daily_activity
where token = chosen_token and day between window_start and window_end
having count() > 0
