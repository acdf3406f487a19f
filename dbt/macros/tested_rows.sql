{# "dbt build" tests only the buckets that an incremental model last built. "dbt test" takes every row. #}
{% macro tested_rows(relation) -%}
    {%- set version = execute and flags.WHICH == 'build' and version_of(relation.schema, relation.identifier) -%}
    {%- if version -%}
        {%- set commits = relation.schema ~ '.' ~ version ~ '_commits' -%}
        (
            select * from {{ relation }} where block_number >= {{ var('bucket_blocks') }} * (
                select argMax(bucket, (build_id, -bucket)) from {{ commits }}
            )
        )
    {%- else -%}
        {{ relation }}
    {%- endif -%}
{%- endmacro %}
