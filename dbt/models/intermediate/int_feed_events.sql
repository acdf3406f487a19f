{{ config(
    materialized='incremental_table', order_by='(proxy, block_number)', meta={'takes_effect_at': 'block_number'}
) }}

with

readings as (
    select * from {{ ref('int_feed_readings') }}
    where is_latest
),

-- Across a change of phase, which logs count depends on those since the last reading.
restart as (
    select arrayMin(arrayPushBack(groupArray(previous_block), {{ first_changed_block() }})) as from_block
    from readings
    where is_new_phase and block_number >= {{ first_changed_block() }}
),

aggregators as (
    select distinct
        contract_address as proxy,
        toUInt16({{ word_to_uint256(argument_of('call_data')) }}) as phase,
        {{ address_at('output_data', 0) }} as aggregator
    from {{ ref('int_state_reads') }}
    where function_name = 'phaseAggregators'
    union all
    select distinct
        proxy,
        phase,
        proxy as aggregator
    from readings
    where phase = 0
),

logged as (
    select
        aggregators.proxy,
        aggregators.phase,
        logs.block_number,
        logs.log_index,
        -- The proxy puts the phase above the aggregator's own 64 bits.
        bitShiftLeft(toUInt128(aggregators.phase), 64) + toUInt64({{ uint_at('assumeNotNull(logs.topic2)', 0) }})
            as round_id,
        {{ int_at('assumeNotNull(logs.topic1)', 0) }} as answer_raw,
        toDateTime(toUInt32({{ uint_at('logs.data', 0) }}), 'UTC') as updated_at
    from {{ ref('int_contract_logs') }} as logs
    inner join aggregators on logs.contract_address = aggregators.aggregator
    where
        logs.topic0 = {{ topic_of('AnswerUpdated(int256,uint256,uint256)') }}
        and logs.block_number >= (select restart.from_block from restart)
),

-- An aggregator may report before and after its phase. The proxy's phase on both sides shows when that was.
in_phase as (
    select
        logged.proxy as proxy,
        logged.phase as phase,
        logged.block_number as block_number,
        logged.log_index,
        logged.round_id as round_id,
        logged.answer_raw as answer_raw,
        logged.updated_at as updated_at,
        toBool(later.phase <= greatest(earlier.phase, 1)) as is_confirmed,
        max(logged.phase) over (partition by logged.proxy order by logged.block_number) as newest_phase
    from logged
    asof left join readings as earlier on logged.proxy = earlier.proxy and logged.block_number >= earlier.block_number
    asof left join readings as later on logged.proxy = later.proxy and logged.block_number <= later.block_number
    where later.proxy != '' and logged.phase between earlier.phase and later.phase
)

select
    proxy,
    block_number,
    log_index,
    round_id,
    answer_raw,
    updated_at,
    is_confirmed
from in_phase
where phase = newest_phase
