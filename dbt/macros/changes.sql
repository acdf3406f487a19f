{# What a model's SQL may say of the build. As compiled they take in everything, so that the model also runs whole. #}

{% macro in_changed_buckets() -%}
    'changed buckets' != ''
{%- endmacro %}

{% macro has_changed_key() -%}
    'changed key' != ''
{%- endmacro %}

{% macro changed_keys(columns) -%}
    (select null as {{ columns | join(', null as ') }} where 'changed keys' = '')
{%- endmacro %}

{% macro first_changed_block() -%}
    toUInt32(empty('first changed block'))
{%- endmacro %}

{% macro last_changed_block() -%}
    bitNot(toUInt32(empty('last changed block')))
{%- endmacro %}

{% macro bucket_of(block='block_number') -%}
    toUInt32(intDiv({{ block }}, {{ var('bucket_blocks') }}))
{%- endmacro %}
