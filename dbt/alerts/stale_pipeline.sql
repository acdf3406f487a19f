select
    concat('stale_pipeline:', toString(last_block)) as key,
    last_block_time + toIntervalSecond(toUInt32(least(60 * {{ staleMinutes }}, 1e9))) as time,
    concat('The data ends at block ', toString(last_block), ', of ', toString(last_block_time), ' UTC') as message,
    last_block as block_number,
    cast(null as Nullable(DateTime('UTC'))) as ended_at
from analytics.pipeline_health
where time < now()
