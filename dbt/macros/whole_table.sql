{# A small table that each build replaces in one statement, where dbt's own "table" takes five and a shared scratch name. #}
{% materialization whole_table, adapter='clickhouse' %}
    {% set table = this.incorporate(type='table') %}
    {{ run_hooks(pre_hooks) }}
    {% call statement('main') %}
        create or replace table {{ table }} {{ storage_clause() }} as {{ sql }}
    {% endcall %}
    {{ run_hooks(post_hooks) }}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}
