select
    toStartOfHour(block_timestamp) as period,
    if(count(amount) = count(), sum(toFloat64(amount)), null) as moved,
    'hour' as per,
    hour_note(period) as note
from analytics.token_transfers
where
    is_hourly and kind = 'transfer'
    and token = chosen_token and block_number between window_first_block and window_last_block
group by period
order by period
union all
select
    period_of(day) as period,
    if(count(volume) = count(), sum(toFloat64(volume)), null) as moved,
    day_step as per,
    period_note(period, max(is_partial_day)) as note
from analytics.daily_activity
where not is_hourly and token = chosen_token and day between window_start and window_end
group by period
order by period
