{{ config(materialized='whole_table', order_by='address', meta={'takes_effect_at': 'from_block'}) }}

select
    token_address,
    stretch,
    address,
    assumeNotNull(first_moved_block) as from_block,
    opening_raw is null as is_unknown,
    toInt256(coalesce(opening_raw, toUInt256(0))) as balance_raw
from {{ ref('int_holdings') }}
where first_moved_block is not null and (opening_raw is null or opening_raw != 0)
