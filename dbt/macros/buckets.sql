{# The steps of incremental_by_bucket. #}

{# True as compiled, so that the model also runs whole. A build puts its own blocks here. #}
{% macro in_changed_buckets() -%}
    'changed buckets' != ''
{%- endmacro %}

{% macro bucket_of_row() -%}
    toUInt32(intDiv(block_number, {{ var('bucket_blocks') }}))
{%- endmacro %}

{% macro create_bucket_tables(rows, commits, sql) %}
    {% set durable = 'settings fsync_after_insert = 1, fsync_part_directory = 1' %}
    {% if not first_value_of('exists table ' ~ rows) | int %}
        {# Commits that outlived their table would vouch for rows that are gone. #}
        {% do run_query('drop table if exists ' ~ commits) %}
    {% endif %}
    {% call statement('create_rows') %}
        create table if not exists {{ rows }} engine = MergeTree order by {{ config.require('order_by') }} {{ durable }}
        empty as select *, toUInt64(0) as build_id from ({{ sql }})
    {% endcall %}
    {% call statement('create_commits') %}
        create table if not exists {{ commits }} (
            bucket UInt32, build_id UInt64, fingerprint UInt64, committed_at DateTime('UTC') default now()
        ) engine = MergeTree order by (bucket, build_id) {{ durable }}
    {% endcall %}
{% endmacro %}

{# Buckets whose loads are not those that they were built from, including any that have no load any more. #}
{% macro plan_changed_buckets(commits, upstream) %}
    {% set datasets = upstream | selectattr('resource_type', 'equalto', 'source') | map(attribute='identifier') %}
    {% do run_query('drop temporary table if exists changed_buckets') %}
    {% call statement('plan') %}
        create temporary table changed_buckets engine = Memory as
        with
        latest_loads as (
            select dataset, bucket, max(load_id) as latest_id from eth_raw._commits
            where dataset in ('{{ datasets | join("', '") }}')
            group by dataset, bucket
        ),
        states as (
            select bucket, groupBitXor(cityHash64(dataset, latest_id)) as loaded, toUInt64(0) as built
            from latest_loads group by bucket
            union all
            select bucket, toUInt64(0) as loaded, argMax(fingerprint, build_id) as built
            from {{ commits }} group by bucket
        )
        select bucket, max(loaded) as fingerprint from states
        group by bucket
        having max(loaded) != max(built) or {{ should_full_refresh() | lower }}
    {% endcall %}
    {{ return(first_column_of('select bucket from changed_buckets order by bucket') | map('int') | list) }}
{% endmacro %}

{% macro build_buckets(rows, commits, sql, buckets) %}
    {% set size = var('bucket_blocks') %}
    {% set build_id = first_value_of(
        'select toString(greatest(generateSnowflakeID(), max(build_id) + 1 + rand() % 1000000)) from ' ~ commits
    ) %}
    {# Batches bound the memory of a large build. #}
    {% for batch in buckets | batch(250) %}
        {% set in_batch -%}
            (
                block_number between {{ batch[0] * size }} and {{ (batch[-1] + 1) * size - 1 }}
                and {{ bucket_of_row() }} in ({{ batch | join(', ') }})
            )
        {%- endset %}
        {% call statement('build') %}
            insert into {{ rows }}
            select *, {{ build_id }} from ({{ sql | replace(in_changed_buckets(), in_batch) }}) where {{ in_batch }}
        {% endcall %}
    {% endfor %}
    {% call statement('commit') %}
        insert into {{ commits }} (bucket, build_id, fingerprint)
        select bucket, {{ build_id }}, fingerprint from changed_buckets
    {% endcall %}
{% endmacro %}

{# A minute's grace lets queries that started before a commit finish with the rows that it superseded. #}
{% macro delete_beaten_builds(rows, commits) %}
    {% set beaten %}
        select bucket, build_id
        from (select distinct {{ bucket_of_row() }} as bucket, build_id from {{ rows }}) as builds
        inner join (
            select bucket, max(build_id) as winner from {{ commits }} where committed_at < now() - 60 group by bucket
        ) as winners using (bucket)
        where build_id < winner
        limit 5000
    {% endset %}
    {% set pairs = first_value_of("select arrayStringConcat(groupArray(toString((bucket, build_id))), ',') from (" ~ beaten ~ ')') %}
    {% if pairs %}
        {% do run_query('delete from ' ~ rows ~ ' where (' ~ bucket_of_row() ~ ', build_id) in (' ~ pairs ~ ')') %}
    {% endif %}
{% endmacro %}

{% macro drop_other_versions(prefix, version) %}
    {% set others %}
        select name from system.tables
        where database = '{{ this.schema }}' and match(name, '^{{ prefix }}[0-9a-f]{12}_(rows|commits)$')
            and not startsWith(name, '{{ version }}')
    {% endset %}
    {% for name in first_column_of(others) %}
        {% do run_query('drop table if exists ' ~ this.incorporate(path={'identifier': name})) %}
    {% endfor %}
{% endmacro %}
