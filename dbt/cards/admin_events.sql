select
    block_timestamp,
    event,
    subject as subject_address,
    names[coalesce(subject, '')] as subject_name,
    transaction_hash
from analytics.wbtc_admin_events
where chosen_token = 'WBTC' and block_number between window_first_block and window_last_block
order by block_number desc, log_index desc
limit 25
