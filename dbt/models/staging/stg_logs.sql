select
    logs.block_number,
    logs.log_index,
    toDateTime(logs.block_timestamp, 'UTC') as block_timestamp,
    {{ to_hex('logs.transaction_hash') }} as transaction_hash,
    {{ to_hex('logs.address') }} as contract_address,
    {{ to_hex('logs.topic0') }} as topic0,
    {{ to_hex('logs.topic1') }} as topic1,
    {{ to_hex('logs.topic2') }} as topic2,
    {{ to_hex('logs.topic3') }} as topic3,
    {{ to_hex('logs.data') }} as data,
    logs.n_data_bytes
from {{ source('eth_raw', 'logs') }} as logs
