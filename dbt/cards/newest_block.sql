select
    last_block,
    last_block_time
from analytics.pipeline_health
