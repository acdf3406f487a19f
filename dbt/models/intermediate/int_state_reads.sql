{{ config(
    materialized='whole_table', order_by='(function_name, block_number)', meta={'takes_effect_at': 'block_number'}
) }}

select
    block_number,
    contract_address,
    function_name,
    call_data,
    output_data
from {{ ref('stg_contract_reads') }}
where function_name not in ('balanceOf', 'totalSupply')
