{# The name of a token that has one from the start, and otherwise the start of its address. #}
{% macro symbol_of(token) -%}
    transform(
        {{ token }},
        (select arraySort(groupArray((token_address, symbol))).1 from {{ ref('int_currencies') }} where from_block = 0),
        (select arraySort(groupArray((token_address, symbol))).2 from {{ ref('int_currencies') }} where from_block = 0),
        left({{ token }}, 8)
    )
{%- endmacro %}
