{{ config(materialized='incremental_table', order_by='(proxy, from_block)', meta={'takes_effect_at': 'from_block'}) }}


with

stretches as (
    select
        bounds.proxy as proxy,
        bounds.from_block as first_block,
        toUInt32(next_bounds.from_block - 1) as last_block
    from {{ ref('int_feed_stretches') }} as bounds
    asof left join {{ ref('int_feed_stretches') }} as next_bounds
        on bounds.proxy = next_bounds.proxy and bounds.from_block < next_bounds.from_block
    where bounds.stretch is not null
),

readings as (
    select * from {{ ref('int_feed_readings') }}
),

scales as (
    select
        contract_address,
        toNullable(toUInt8(max({{ uint_at('output_data', 0) }}))) as decimals
    from {{ ref('int_state_reads') }}
    where function_name = 'decimals'
    group by contract_address
),

feeds as (
    select
        contracts.address as proxy,
        contracts.name as feed,
        coalesce(scales.decimals, 8) as decimals
    from {{ source('eth_raw', 'contracts') }} as contracts
    left join scales on contracts.address = scales.contract_address
    where contracts.role = 'feed'
),

observations as (
    select
        proxy,
        block_number,
        toInt64(log_index) as place,
        round_id,
        round_id - 1 as round_before,
        answer_raw,
        updated_at,
        is_confirmed
    from {{ ref('int_feed_events') }}
    union all
    select
        proxy,
        block_number,
        4294967296 as place,
        round_id,
        round_id as round_before,
        answer_raw,
        updated_at,
        true as is_confirmed
    from readings
    where is_latest
),

-- Of the unchanged blocks, only each feed's last one bears on the rest.
observed as (
    select * from observations
    where block_number >= {{ first_changed_block() }} or (proxy, block_number) in (
        select
            earlier.proxy,
            max(earlier.block_number) as last_block
        from observations as earlier
        where earlier.block_number < {{ first_changed_block() }}
        group by earlier.proxy
    )
),

-- The block before a stretch counts as its opening.
in_stretches as (
    select
        observed.* except (proxy),
        observed.proxy as proxy,
        stretches.first_block,
        stretches.last_block
    from observed
    asof left join stretches
        on observed.proxy = stretches.proxy and toUInt32(observed.block_number + 1) >= stretches.first_block
    where observed.block_number <= stretches.last_block
),

openings as (
    select
        proxy,
        first_block,
        last_block,
        min(block_number) < first_block as was_read,
        if(
            was_read,
            argMin(in_stretches.round_id, (block_number, -place)),
            argMin(toUInt128(round_before), (block_number, place))
        ) as round_id
    from in_stretches
    group by proxy, first_block, last_block
),

timeline as (
    select
        proxy,
        block_number as from_block,
        place,
        toNullable(round_id) as round_id,
        toNullable(answer_raw) as answer_raw,
        toNullable(updated_at) as updated_at,
        is_confirmed
    from in_stretches
    where block_number >= first_block
    union all
    select
        openings.proxy,
        openings.first_block as from_block,
        -1 as place,
        readings.round_id,
        readings.answer_raw,
        readings.updated_at,
        toBool(openings.was_read) as is_confirmed
    from openings
    inner join readings on openings.proxy = readings.proxy and openings.round_id = readings.round_id
    union all
    select
        proxy,
        toUInt32(last_block + 1) as from_block,
        -1 as place,
        null as round_id,
        null as answer_raw,
        null as updated_at,
        true as is_confirmed
    from stretches
    where proxy in (select readings.proxy from readings)
),

block_ends as (
    select * from timeline
    order by proxy asc, from_block asc, place desc
    limit 1 by proxy, from_block
),

changes as (
    select
        *,
        lagInFrame(round_id) over (partition by proxy order by from_block) as previous_round
    from block_ends
)

select
    feeds.feed,
    changes.proxy as proxy,
    changes.from_block,
    toFloat64(changes.answer_raw) / exp10(feeds.decimals) as answer,
    changes.answer_raw,
    changes.round_id,
    changes.updated_at,
    changes.is_confirmed
from changes
inner join feeds on changes.proxy = feeds.proxy
where coalesce(changes.round_id != changes.previous_round, true)
