select
    token,
    market,
    venue,
    pool,
    hour,
    {{ pool_totals() }},
    argMin(first_price, block_number) as open,
    max(highest_price) as high,
    min(lowest_price) as low,
    argMax(last_price, block_number) as close
from {{ ref('int_pool_hours') }}
group by token, market, venue, pool, hour
