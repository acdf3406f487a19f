{# A stretch is an unbroken range of covered blocks, and is named by its first. This is for an ASOF join on blocks. #}
{% macro stretch_bounds(subject) -%}
    select
        token_address,
        bound.1 as from_block,
        bound.2 as stretch
    from {{ source('eth_raw', 'coverage') }}
    array join [(first_block, toNullable(first_block)), (toUInt32(last_block + 1), null)] as bound
    where subject = '{{ subject }}' and is_covered
{%- endmacro %}

{% macro covered(subject) -%}
    select token_address, first_block, last_block from {{ source('eth_raw', 'coverage') }}
    where subject = '{{ subject }}' and is_covered
{%- endmacro %}
