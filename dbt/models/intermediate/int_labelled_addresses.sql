{{ config(materialized='whole_table', order_by='address', meta={'takes_effect_at': 'from_block'}) }}

with

labels as (
    select * from {{ ref('address_labels') }}
),

first_moves as (
    select
        address,
        assumeNotNull(min(first_moved_block)) as first_block
    from {{ ref('int_holdings') }}
    where first_moved_block is not null and address in (select labels.address from labels)
    group by address
)

select
    labels.address,
    labels.category,
    labels.name as entity,
    first_moves.first_block as from_block
from labels
inner join first_moves on labels.address = first_moves.address
