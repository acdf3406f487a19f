select dateDiff('second', last_block_time, now()) as lag_seconds
from analytics.pipeline_health
