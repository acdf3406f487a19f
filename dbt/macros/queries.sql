{% macro first_column_of(query) %}
    {{ return(run_query(query).rows | map('first') | list) }}
{% endmacro %}

{% macro first_value_of(query) %}
    {{ return(first_column_of(query)[0]) }}
{% endmacro %}
