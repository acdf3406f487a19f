{#
    An incremental model that is rebuilt a bucket of blocks at a time. It is stored as the loader stores eth_raw:
    builds are appended, one insert commits them, and a view shows each bucket's latest build.
    The model needs a block_number column, and filters its inputs with in_changed_buckets().
#}
{% materialization incremental_by_bucket, adapter='clickhouse' %}
    {% set view = this.incorporate(type='view') %}
    {% set upstream = upstream_of(model) %}
    {% set prefix = '_' ~ this.identifier ~ '__' %}
    {% set version = prefix ~ definition_hash(sql ~ config.require('order_by'), upstream) %}
    {% set rows = this.incorporate(path={'identifier': version ~ '_rows'}) %}
    {% set commits = this.incorporate(path={'identifier': version ~ '_commits'}) %}

    {{ run_hooks(pre_hooks) }}
    {% do create_bucket_tables(rows, commits, sql) %}
    {% set plan = plan_changed_buckets(commits, upstream) %}
    {% if plan %}
        {% do build_buckets(rows, commits, sql, plan) %}
    {% endif %}

    {# As in eth_raw, the empty branch makes a query read the commits before the rows. #}
    {% call statement('main') %}
        create or replace view {{ view }} as (
            select * except (build_id, commits_first)
            from (select count() as commits_first from {{ commits }}) as commits, {{ rows }}
            where 0
            union all
            select * except build_id from {{ rows }}
            where ({{ bucket_of() }}, build_id) in (select bucket, max(build_id) from {{ commits }} group by bucket)
        ) comment '{{ version }}'
    {% endcall %}
    {{ log(this.identifier ~ ': rebuilt ' ~ plan | length ~ ' buckets', info=true) }}

    {% do delete_beaten_builds(rows, commits) %}
    {% do drop_other_versions(prefix, version) %}
    {{ run_hooks(post_hooks) }}
    {{ return({'relations': [view]}) }}
{% endmaterialization %}
