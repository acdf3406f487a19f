select
    logs.block_number,
    logs.log_index,
    toDateTime(assumeNotNull(logs.block_timestamp), 'UTC') as block_timestamp,
    {{ to_hex('logs.transaction_hash') }} as transaction_hash,
    {{ to_hex('logs.address') }} as contract_address,
    {{ to_hex('logs.topic0') }} as topic0,
    {{ to_hex('logs.topic1') }} as topic1,
    {{ to_hex('logs.data') }} as data,
    {{ to_hex('logs.from_address') }} as tx_from,
    {{ to_hex('logs.to_address') }} as tx_to,
    toFloat64(logs.gas_used) * logs.effective_gas_price / 1e18 as gas_ether,
    {{ to_hex('logs.pool_token0') }} as token0,
    {{ to_hex('logs.pool_token1') }} as token1
from {{ source('eth_raw', 'swap_receipts') }} as logs
