select
    {{ to_hex('tokens.address') }} as token_address,
    tokens.symbol,
    tokens.decimals
from {{ source('eth_raw', 'tokens') }} as tokens
