select
    calls.block_number,
    toDateTime(calls.block_timestamp, 'UTC') as block_timestamp,
    {{ to_hex('calls.contract_address') }} as contract_address,
    calls.function_name,
    {{ to_hex('calls.call_data') }} as call_data,
    {{ to_hex('calls.output_data') }} as output_data
from {{ source('eth_raw', 'contract_reads') }} as calls
