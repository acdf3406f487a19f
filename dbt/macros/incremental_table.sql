{#
    A table that keeps the rows which no change can reach, works out the others anew, and is replaced in one step.
    With takes_effect_at, those are the rows from the first changed block on. With keyed_by, they are all the rows of
    each key that the table or an incremental parent has from that block on.
#}
{% materialization incremental_table, adapter='clickhouse' %}
    {% set table = this.incorporate(type='table') %}
    {% set state = stored_state(sql) %}

    {{ run_hooks(pre_hooks) }}
    {% if state.commits.identifier not in state.tables %}
        {% do create_commits(state.commits) %}
    {% endif %}

    {# After a crash or a race the table is not the build that was last committed, and nothing in it can be kept. #}
    {% set last_build = "'" ~ state.version ~ " ' || toString((select max(build_id) from " ~ state.commits ~ "))" %}
    {% set is_stale = last_build ~ " != '" ~ state.comment | replace("'", '') | replace('\\', '') ~ "'" %}
    {% set plan = plan_build(state, 'loaded + looked_up + (bucket = 0)', is_stale) %}
    {% set first = (plan.buckets | first | default(0)) * var('bucket_blocks') %}
    {% if plan.buckets %}
        {% set key = config.meta_get('keyed_by') %}
        {% set bounded = sql | replace(first_changed_block(), first | string) %}
        {% if not first %}
            {% set is_changed = 'true' %}
        {% elif key %}
            {% do collect_changed_keys(key | join(', '), first) %}
            {% set is_changed = '(' ~ key | join(', ') ~ ') in changed_keys' %}
            {% set bounded = bounded | replace(has_changed_key(), is_changed) | replace(changed_keys(key), 'changed_keys') %}
        {% else %}
            {% set is_changed = config.meta_require('takes_effect_at') ~ ' >= ' ~ first %}
        {% endif %}
        {% call statement('build') %}
            create or replace table {{ table }} {{ storage_clause() }}
            comment '{{ state.version }} {{ plan.build_id }}'
            as select * from ({{ bounded }}) where {{ is_changed }}
            {% if first %} union all select * from {{ table }} where not ({{ is_changed }}) {% endif %}
        {% endcall %}
        {% do commit_build(state.commits, plan) %}
    {% endif %}

    {% do end_build(state, plan, 'rebuilt from block ' ~ first if plan.buckets else 'unchanged') %}
    {{ run_hooks(post_hooks) }}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}

{% macro collect_changed_keys(columns, first) %}
    {% call statement('changed_keys') %}
        create or replace temporary table changed_keys as
        select {{ columns }} from {{ this }} where block_number >= {{ first }}
        {% for id in model.depends_on.nodes | unique if id in graph.nodes %}
            {% if graph.nodes[id].config.materialized == 'incremental_by_bucket' %}
                union all select {{ columns }} from {{ full_name_of(graph.nodes[id]) }} where block_number >= {{ first }}
            {% endif %}
        {% endfor %}
    {% endcall %}
{% endmacro %}
