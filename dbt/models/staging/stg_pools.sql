select
    {{ to_hex('pools.pool') }} as pool,
    pools.first_block,
    pools.venue,
    pools.fee as fee_ppm,
    {{ to_hex('pools.token0') }} as token0,
    pools.symbol0,
    pools.decimals0,
    {{ to_hex('pools.token1') }} as token1,
    pools.symbol1,
    pools.decimals1
from {{ source('eth_raw', 'pools') }} as pools
