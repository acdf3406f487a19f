{# The steps of incremental_by_bucket. #}

{% macro create_bucket_tables(rows, commits, sql) %}
    {% set durable = 'settings fsync_after_insert = 1, fsync_part_directory = 1' %}
    {# Commits that outlived their table would vouch for rows that are gone. #}
    {% if not first_value_of('exists table ' ~ rows) | int %}
        {% do run_query('drop table if exists ' ~ commits) %}
        {% call statement('create_rows') %}
            create table if not exists {{ rows }} engine = MergeTree order by {{ config.require('order_by') }}
            {{ durable }}, index_granularity = {{ config.meta_get('granularity', 8192) }}
            empty as select *, toUInt64(0) as build_id from ({{ sql | replace(in_changed_buckets(), '0') }})
        {% endcall %}
    {% endif %}
    {% call statement('create_commits') %}
        create table if not exists {{ commits }} (
            bucket UInt32, build_id UInt64, fingerprint UInt64, committed_at DateTime('UTC') default now()
        ) engine = MergeTree order by (bucket, build_id) {{ durable }}
    {% endcall %}
{% endmacro %}

{#
    The buckets whose inputs are not those that they were built from, each with its new fingerprint. A lookup's row
    counts for every bucket from its block on, and in a running model so does each input.
#}
{% macro plan_changed_buckets(commits, upstream) %}
    {% set query %}
        with
        inputs as (
            select bucket, cityHash64(dataset, max(load_id)) as own, toUInt64(0) as onward, toUInt64(0) as built
            from eth_raw._commits
            where dataset in ('{{ upstream.datasets | map(attribute="identifier") | join("', '") }}')
            group by dataset, bucket
            {% for node in upstream.models %}
                union all
                select bucket, cityHash64('{{ node.name }}', max(build_id)), 0, 0
                from {{ node.schema }}.{{ version_of(node.schema, node.alias) }}_commits group by bucket
            {% endfor %}
            {% for node in upstream.lookups %}
                union all
                select {{ bucket_of(node.config.meta.takes_effect_at) }} as at, 0, sum(sipHash64(tuple(*))), 0
                from {{ full_name_of(node) }} group by at
            {% endfor %}
            union all
            select bucket, 0, 0, argMax(fingerprint, build_id) from {{ commits }} group by bucket
        ),
        buckets as (
            select bucket, sum(own) as loaded, sum(onward) as looked_up, max(built) as last_built
            from inputs group by bucket
        ),
        states as (
            select bucket, last_built, if(
                loaded = 0,
                0,
                loaded + sum(looked_up {{ '+ loaded' if config.meta_get('is_running') }}) over (order by bucket)
            ) as fingerprint
            from buckets
        )
        select arrayStringConcat(arrayMap(x -> concat(x.1, ',', x.2), arraySort(groupArray((bucket, fingerprint)))), ' ')
        from states
        where fingerprint != last_built or ({{ should_full_refresh() | lower }} and fingerprint != 0)
    {% endset %}
    {{ return((first_value_of(query) or '').split()) }}
{% endmacro %}

{% macro build_buckets(rows, commits, sql, plan) %}
    {% set size = var('bucket_blocks') %}
    {# Batches of a few million logs bound the memory of a large build. #}
    {% set query %}
        select
            toString(greatest(generateSnowflakeID(), max(build_id) + 1 + rand() % 1000000)),
            toUInt32(least(5000, 1 + 3e6 * (select uniq(bucket) from eth_raw._commits) / (
                select count() + (select count() from eth_raw._erc20_transfers_loads) + 1 from eth_raw._logs_loads
            )))
        from {{ commits }}
    {% endset %}
    {% set build_id, per_batch = run_query(query).rows[0] %}
    {% set buckets = modules.re.findall('(\\d+),', plan | join(' ')) | map('int') %}
    {% for batch in buckets | batch(per_batch | int) %}
        {% set first, last = batch[0] * size, (batch[-1] + 1) * size - 1 %}
        {% set in_batch -%}
            (
                block_number between {{ first }} and {{ last }}
                {% if batch[-1] - batch[0] >= batch | length %} and {{ bucket_of() }} in ({{ batch | join(',') }}) {% endif %}
            )
        {%- endset %}
        {% set bounded = sql
            | replace(in_changed_buckets(), in_batch)
            | replace(first_changed_block(), first | string)
            | replace(last_changed_block(), last | string)
        %}
        {% call statement('build') %}
            insert into {{ rows }} select *, {{ build_id }} from ({{ bounded }}) where {{ in_batch }}
        {% endcall %}
    {% endfor %}
    {% call statement('commit') %}
        insert into {{ commits }} (build_id, bucket, fingerprint)
        values ({{ build_id }},{{ plan | join('),(' ~ build_id ~ ',') }})
    {% endcall %}
{% endmacro %}

{#
    A minute's grace lets queries that started before a commit finish with the rows that it superseded.
    Deleting costs as much for one bucket as for many, so it waits until a tenth of them have been superseded.
#}
{% macro delete_beaten_builds(rows, commits) %}
    {% set winners %}
        (select bucket, max(build_id) as winner from {{ commits }} where committed_at < now() - 60 group by bucket)
    {% endset %}
    {% set is_due %}
        select count() > 1.1 * uniqExact(bucket) from {{ commits }} where committed_at < now() - 60
    {% endset %}
    {% if first_value_of(is_due) | int %}
        {% for table, bucket in [(rows, bucket_of()), (commits, 'bucket')] %}
            {% call statement('delete') %}
                delete from {{ table }} where ({{ bucket }}, build_id) in (
                    select at, build_id
                    from (select distinct {{ bucket }} as at, build_id from {{ table }}) as builds
                    inner join {{ winners }} as winners on builds.at = winners.bucket
                    where build_id < winner
                )
            {% endcall %}
        {% endfor %}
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
