{% macro to_hex(bytes) -%}
    concat('0x', lower(hex({{ bytes }})))
{%- endmacro %}

{# Some contracts leave other bytes in a topic's padding, so only the low 20 count. #}
{% macro topic_to_address(topic) -%}
    concat('0x', substring(assumeNotNull({{ topic }}), 27))
{%- endmacro %}

{# The EVM is big-endian, and ClickHouse reinterprets little-endian. #}
{% macro word_to_uint256(word) -%}
    reinterpretAsUInt256(reverse(unhex(substring({{ word }}, 3))))
{%- endmacro %}
