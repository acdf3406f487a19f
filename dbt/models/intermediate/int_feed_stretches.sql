{{ config(materialized='whole_table', order_by='from_block', meta={'takes_effect_at': 'from_block'}) }}

with

bounds as (
    {{ stretch_bounds('feeds') }}
),

stretches as (
    {{ covered('feeds') }}
),

-- With no reading in a stretch, its opening answer may follow from any block that is added to it.
unread as (
    select
        stretches.token_address as proxy,
        stretches.first_block,
        toNullable(stretches.last_block) as last_block
    from stretches
    inner join {{ ref('int_feed_readings') }} as readings on stretches.token_address = readings.proxy
    group by stretches.token_address, stretches.first_block, stretches.last_block
    having countIf(readings.block_number between stretches.first_block - 1 and stretches.last_block) = 0
)

select
    bounds.token_address as proxy,
    bounds.from_block,
    bounds.stretch,
    unread.last_block as unread_until
from bounds
left join unread on bounds.token_address = unread.proxy and bounds.from_block = unread.first_block
