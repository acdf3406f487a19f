{# How both kinds of incremental model learn what has changed: each commits a fingerprint of its inputs by bucket. #}

{% macro durably() -%}
    settings fsync_after_insert = 1, fsync_part_directory = 1
{%- endmacro %}

{# A model that is searched by address sets a small granularity, which its compressed blocks then follow. #}
{% macro storage_clause(partition='') -%}
    engine = MergeTree {{ partition }} order by {{ config.require('order_by') }} {{ durably() }},
    index_granularity = {{ config.meta_get('granularity', 8192) }}, min_compress_block_size = 4096,
    auto_statistics_types = '', default_compression_codec = 'LZ4'
{%- endmacro %}

{% macro create_commits(commits) %}
    {% call statement('create_commits') %}
        create table if not exists {{ commits }} (
            bucket UInt32, build_id UInt64, fingerprint UInt64, committed_at DateTime('UTC') default now()
        ) engine = MergeTree order by (bucket, build_id) {{ durably() }}
    {% endcall %}
{% endmacro %}

{#
    The buckets whose fingerprint is not the committed one. It is SQL over a bucket's "loaded", which stands for its own
    rows, and "looked_up", which stands for the rows that take effect in it.
#}
{% macro plan_build(state, fingerprint, is_stale='false') %}
    {% set upstream = state.upstream %}
    {% set query %}
        with
        inputs as (
            select bucket, cityHash64(dataset, max(load_id)) as own, toUInt64(0) as onward, toUInt64(0) as built
            from eth_raw._commits
            where dataset in ('{{ upstream.datasets | map(attribute="identifier") | join("', '") }}')
            group by dataset, bucket
            {% for node in upstream.models %}
                {% set hash = "cityHash64('" ~ node.name ~ "', max(build_id))" %}
                union all
                select bucket, {{ '0, ' ~ hash if node.config.materialized == 'incremental_table' else hash ~ ', 0' }}, 0
                from {{ commits_of(node, state.comments.get(full_name_of(node), '')) }} group by bucket
            {% endfor %}
            {% for node in upstream.lookups %}
                union all
                select {{ bucket_of(node.config.meta.takes_effect_at) }} as at, 0, sum(sipHash64(tuple(*))), 0
                from {{ full_name_of(node) }} group by at
            {% endfor %}
            union all
            select bucket, 0, 0, argMax(fingerprint, build_id) from {{ state.commits }} group by bucket
            union all
            select 0, 0, 0, 0
        ),
        buckets as (
            select bucket, sum(own) as loaded, sum(onward) as looked_up, max(built) as last_built
            from inputs group by bucket
        ),
        states as (
            select bucket, last_built, {{ fingerprint }} as fingerprint from buckets
        ),
        (
            select (max(build_id), countIf(committed_at < now() - 60) > 1.1 * uniqExact(bucket) + 50) from {{ state.commits }}
        ) as committed
        select
            arrayStringConcat(arrayMap(x -> concat(x.1, ',', x.2), arraySort(groupArray((bucket, fingerprint)))), ' '),
            toString(greatest(generateSnowflakeID(), committed.1 + 1 + rand() % 1000000)),
            committed.2
        from states
        where fingerprint != last_built or (fingerprint != 0 and ({{ should_full_refresh() | lower }} or {{ is_stale }}))
    {% endset %}
    {% set pairs, build_id, is_cluttered = run_query(query).rows[0] %}
    {{ return({
        'pairs': (pairs or '').split(),
        'buckets': modules.re.findall('(\\d+),', pairs or '') | map('int') | list,
        'build_id': build_id,
        'is_cluttered': is_cluttered | int,
    }) }}
{% endmacro %}

{% macro commit_build(commits, plan) %}
    {% call statement('commit') %}
        insert into {{ commits }} (build_id, bucket, fingerprint)
        values ({{ plan.build_id }},{{ plan.pairs | join('),(' ~ plan.build_id ~ ',') }})
    {% endcall %}
{% endmacro %}

{# Deleting costs as much for one bucket as for many, so it waits until a tenth of them, and 50 more, are superseded. #}
{% macro end_build(state, plan, outcome, rows=none) %}
    {% call noop_statement('main', 'OK') %}{% endcall %}
    {{ log(this.identifier ~ ': ' ~ outcome, info=true) }}
    {% if plan.is_cluttered %}
        {% if rows %}
            {% do delete_beaten_builds(rows, bucket_of(), state.commits) %}
        {% endif %}
        {% do delete_beaten_builds(state.commits, 'bucket', state.commits) %}
    {% endif %}
    {% for name in state.tables if not name.startswith(state.version) %}
        {% do run_query('drop table if exists ' ~ this.incorporate(path={'identifier': name})) %}
    {% endfor %}
{% endmacro %}

{# A minute's grace lets queries that started before a commit finish with the rows that it superseded. #}
{% macro delete_beaten_builds(table, bucket, commits) %}
    {% call statement('delete') %}
        delete from {{ table }} where ({{ bucket }}, build_id) in (
            select at, build_id
            from (select distinct {{ bucket }} as at, build_id from {{ table }}) as builds
            inner join (
                select bucket, max(build_id) as winner from {{ commits }} where committed_at < now() - 60 group by bucket
            ) as winners on builds.at = winners.bucket
            where build_id < winner
        )
    {% endcall %}
{% endmacro %}
