select
    feed,
    -- The tuple keeps argMax from skipping an answer that is unknown.
    tupleElement(argMax(tuple(answer), from_block), 1) as latest_answer,
    argMax(updated_at, from_block) as answered_at,
    dateDiff('second', answered_at, (select last_block_time from analytics.pipeline_health)) as age_seconds
from analytics.feed_answers
where from_block <= (select last_block from analytics.pipeline_health)
group by feed
order by feed
