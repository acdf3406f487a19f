{#
    "dbt build" tests the blocks that an incremental model has built since ethlake last marked a whole build as passed, so
    a failure is not forgotten. "dbt test" takes every row.
#}
{% macro tested_rows(relation) -%}
    {%- set node = execute and flags.WHICH == 'build' and graph.nodes.get('model.ethlake.' ~ relation.identifier) -%}
    {%- if node and node.config.materialized in ('incremental_by_bucket', 'incremental_table') -%}
        {%- set query -%}
            select
                anyIf(comment, name != '_transformed'),
                toUnixTimestamp(maxIf(metadata_modification_time, name = '_transformed'))
            from system.tables
            where database = '{{ relation.schema }}' and name in ('{{ relation.identifier }}', '_transformed')
        {%- endset -%}
        {%- set comment, passed_at = run_query(query).rows[0] -%}
        (
            select * from {{ relation }}
            where {{ node.config.meta.get('takes_effect_at', 'block_number') }} >= {{ var('bucket_blocks') }} * (
                select minOrNull(bucket) from {{ commits_of(node, comment or '') }} where committed_at >= {{ passed_at }}
            )
        )
    {%- else -%}
        {{ relation }}
    {%- endif -%}
{%- endmacro %}
