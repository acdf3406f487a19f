{{ config(materialized='whole_table', order_by='stretch', meta={'takes_effect_at': 'stretch'}) }}

with

coverage as (
    select * from {{ source('eth_raw', 'coverage') }}
),

stretches as (
    {{ covered('transfers') }}
),

overlaps as (
    select
        stretches.token_address as token_address,
        stretches.first_block as stretch,
        stretches.last_block as end_block,
        coverage.subject,
        coverage.subject = 'balances' and not coverage.is_covered as is_unread,
        coverage.is_covered,
        coverage.first_block as low,
        coverage.last_block as high
    from stretches
    inner join coverage on stretches.token_address = coverage.token_address
    where coverage.first_block <= stretches.last_block and coverage.last_block >= stretches.first_block
)

select
    token_address,
    stretch,
    countIf(subject = 'origin' and is_covered and low = stretch) > 0 as opens_at_zero,
    countIf(subject = 'unexplained' and is_covered) = 0 as follows_transfers,
    if(follows_transfers, null, end_block) as only_known_block,
    minIfOrNull(low, is_unread) as first_unread_block,
    maxIfOrNull(high, is_unread) as last_unread_block
from overlaps
group by token_address, stretch, end_block
