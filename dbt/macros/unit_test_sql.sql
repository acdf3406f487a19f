{# Unit tests compare text, which keeps every digit of a wide integer or decimal. Floats are rounded to six places. #}
{% macro clickhouse__get_unit_test_sql(main_sql, expected_fixture_sql, expected_column_names) -%}
    {% for side, query in [('actual', main_sql), ('expected', expected_fixture_sql)] %}
        {{ 'union all' if not loop.first }}
        select
            {% for name in expected_column_names %}
                if(
                    match(toTypeName(given.{{ name }}), '^(Nullable\\()?Float'),
                    toString(round(toFloat64OrNull(toString(given.{{ name }})), 6)),
                    toString(given.{{ name }})
                ) as {{ name }},
            {% endfor %}
            '{{ side }}' as actual_or_expected
        from ({{ query }}) as given
    {% endfor %}
{%- endmacro %}
