select
    feed,
    answer as latest_answer,
    updated_at as answered_at,
    dateDiff('second', updated_at, (select last_block_time from analytics.pipeline_health)) as age_seconds
from analytics.feed_answers
where (feed, from_block) in (
    select
        feed,
        max(from_block)
    from analytics.feed_answers
    group by feed
)
order by feed
