{{ config(materialized='table', order_by='address', meta={'takes_effect_at': 'from_block'}) }}

with

labels as (
    select * from {{ ref('address_labels') }}
),

first_moves as (
    select
        address,
        min(block_number) as first_block
    from {{ ref('int_balance_changes') }}
    where address in (select labels.address from labels)
    group by address
)

select
    labels.address,
    labels.category,
    labels.name as entity,
    first_moves.first_block as from_block
from labels
inner join first_moves on labels.address = first_moves.address
