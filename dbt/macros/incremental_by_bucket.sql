{#
    An incremental model that is rebuilt a bucket of blocks at a time. It is stored as the loader stores eth_raw:
    builds are appended, one insert commits them, and a view shows each bucket's latest build.
    The model needs a block_number column, and filters its inputs with in_changed_buckets().
#}
{% materialization incremental_by_bucket, adapter='clickhouse' %}
    {% set view = this.incorporate(type='view') %}
    {% set state = stored_state(sql ~ committed_rows('rows', 'commits')) %}
    {% set rows, commits = state.rows, state.commits %}

    {{ run_hooks(pre_hooks) }}
    {% if rows.identifier not in state.tables %}
        {# Commits that outlived their table would vouch for rows that are gone. #}
        {% do run_query('drop table if exists ' ~ commits) %}
        {# There is one partition, but its key lets a query skip whole parts by block, whatever their order. #}
        {% call statement('create_rows') %}
            create table if not exists {{ rows }} {{ storage_clause('partition by intDiv(block_number, 4294967296)') }}
            empty as select *, toUInt64(0) as build_id from ({{ sql | replace(in_changed_buckets(), '0') }})
        {% endcall %}
    {% endif %}
    {% if rows.identifier not in state.tables or commits.identifier not in state.tables %}
        {% do create_commits(commits) %}
    {% endif %}

    {% set onward = 'looked_up + loaded' if config.meta_get('is_running') else 'looked_up' %}
    {% set plan = plan_build(state, 'if(loaded = 0, 0, loaded + sum(' ~ onward ~ ') over (order by bucket))') %}
    {% if plan.buckets %}
        {% do append_buckets(rows, sql, plan) %}
        {% do commit_build(commits, plan) %}
    {% endif %}

    {% if state.comment != state.version %}
        {% call statement('create_view') %}
            create or replace view {{ view }} as ({{ committed_rows(rows, commits) }}) comment '{{ state.version }}'
        {% endcall %}
    {% endif %}
    {% do end_build(state, plan, 'rebuilt ' ~ plan.buckets | length ~ ' buckets', rows) %}
    {{ run_hooks(post_hooks) }}
    {{ return({'relations': [view]}) }}
{% endmaterialization %}

{# As in eth_raw, the empty branch makes a query read the commits before the rows. A hash is quicker than a pair. #}
{% macro committed_rows(rows, commits) -%}
    select * except (build_id, commits_first)
    from (select count() as commits_first from {{ commits }}) as commits, {{ rows }}
    where 0
    union all
    select * except build_id from {{ rows }}
    where cityHash64({{ bucket_of() }}, build_id) in (
        select cityHash64(bucket, max(build_id)) from {{ commits }} group by bucket
    )
{%- endmacro %}

{% macro append_buckets(rows, sql, plan) %}
    {% set size = var('bucket_blocks') %}
    {% for batch in plan.buckets | batch(buckets_per_batch() if plan.buckets | length > 3 else 3) %}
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
            insert into {{ rows }} select *, {{ plan.build_id }} from ({{ bounded }}) where {{ in_batch }}
        {% endcall %}
    {% endfor %}
{% endmacro %}

{# Batches of a few million logs bound the memory of a large build. #}
{% macro buckets_per_batch() %}
    {% set query %}
        select toUInt32(least(5000, 1 + 3e6 * (select uniq(bucket) from eth_raw._commits) / (
            select count() + (select count() from eth_raw._erc20_transfers_loads) + 1 from eth_raw._logs_loads
        )))
    {% endset %}
    {{ return(first_value_of(query) | int) }}
{% endmacro %}
