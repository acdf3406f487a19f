{{ config(materialized='whole_table', order_by='(proxy, block_number)', meta={'takes_effect_at': 'previous_block'}) }}

with

readings as (
    select
        contract_address as proxy,
        block_number,
        function_name = 'latestRoundData' as is_latest,
        toUInt128({{ uint_at('output_data', 0) }}) as round_id,
        toUInt16(bitShiftRight(round_id, 64)) as phase,
        {{ int_at('output_data', 1) }} as answer_raw,
        toDateTime(toUInt32({{ uint_at('output_data', 3) }}), 'UTC') as updated_at
    from {{ ref('int_state_reads') }}
    where function_name in ('latestRoundData', 'getRoundData')
)

-- A reading bears on all the logs since the one before it.
select
    *,
    if(is_latest, lagInFrame(block_number) over earlier, 0) as previous_block,
    is_latest and phase != lagInFrame(phase) over earlier as is_new_phase
from readings
window earlier as (partition by proxy, is_latest order by block_number)
