{# "dbt build" tests only the blocks that an incremental model last built. "dbt test" takes every row. #}
{% macro tested_rows(relation) -%}
    {%- set node = execute and flags.WHICH == 'build' and graph.nodes.get('model.ethlake.' ~ relation.identifier) -%}
    {%- if node and node.config.materialized in ('incremental_by_bucket', 'incremental_table') -%}
        {%- set query -%}
            select any(comment) from system.tables where database = '{{ relation.schema }}' and name = '{{ relation.identifier }}'
        {%- endset -%}
        (
            select * from {{ relation }}
            where {{ node.config.meta.get('takes_effect_at', 'block_number') }} >= {{ var('bucket_blocks') }} * (
                select argMax(bucket, (build_id, -bucket)) from {{ commits_of(node, first_value_of(query) or '') }}
            )
        )
    {%- else -%}
        {{ relation }}
    {%- endif -%}
{%- endmacro %}
