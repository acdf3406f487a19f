{# Reading ABI-encoded data, which is 0x text. #}

{% macro word_at(data, position) -%}
    concat('0x', substring({{ data }}, 3 + 64 * ({{ position }}), 64))
{%- endmacro %}

{% macro uint_at(data, position) -%}
    {{ word_to_uint256(word_at(data, position)) }}
{%- endmacro %}

{% macro int_at(data, position) -%}
    toInt256({{ uint_at(data, position) }})
{%- endmacro %}

{% macro address_at(data, position) -%}
    {{ topic_to_address(word_at(data, position)) }}
{%- endmacro %}

{% macro string_at(data, position) -%}
    {%- set start = 'intDiv(toUInt32(' ~ uint_at(data, position) ~ '), 32)' -%}
    toValidUTF8(unhex(substring({{ data }}, 67 + 64 * {{ start }}, 2 * toUInt32({{ uint_at(data, start) }}))))
{%- endmacro %}

{# The first argument of a call, which follows its selector. #}
{% macro argument_of(call_data) -%}
    concat('0x', substring({{ call_data }}, 11, 64))
{%- endmacro %}

{% macro topic_of(signature) -%}
    {{ to_hex("keccak256('" ~ signature ~ "')") }}
{%- endmacro %}

{% macro zero_address() -%}
    '0x0000000000000000000000000000000000000000'
{%- endmacro %}
