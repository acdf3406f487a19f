select
    contract_address as proxy,
    block_number,
    function_name = 'latestRoundData' as is_latest,
    toUInt128({{ uint_at('output_data', 0) }}) as round_id,
    toUInt16(bitShiftRight(round_id, 64)) as phase,
    {{ int_at('output_data', 1) }} as answer_raw,
    toDateTime(toUInt32({{ uint_at('output_data', 3) }}), 'UTC') as updated_at
from {{ ref('stg_contract_reads') }}
where function_name in ('latestRoundData', 'getRoundData')
