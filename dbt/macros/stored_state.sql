{#
    What the warehouse holds of an incremental model and of its inputs. The model's tables are named by a version, which
    changes with its SQL and with any view beneath it, the list of tokens included.
#}
{% macro stored_state(sql) %}
    {% set upstream = upstream_of(model) %}
    {% set prefix = '_' ~ this.identifier ~ '__' %}
    {% set defining = upstream.datasets + upstream.views + [graph.sources['source.ethlake.eth_raw.tokens']] %}
    {% set nodes = {} %}
    {% for node in defining + upstream.models + [model] %}
        {% do nodes.update({full_name_of(node): node}) %}
    {% endfor %}
    {% set query %}
        select database, name, comment, hex(SHA256(create_table_query)) from system.tables
        where name in ('{{ modules.re.findall('[.](\\S+)', nodes | join(' ')) | join("', '") }}')
            or match(name, '^{{ prefix }}[0-9a-f]{12}_(rows|commits)$')
        order by database, name
    {% endset %}

    {% set definitions, comments, tables = [], {}, [] %}
    {% for database, name, comment, definition in run_query(query).rows %}
        {% set node = nodes.get(database ~ '.' ~ name) %}
        {% if node in defining %}
            {% do definitions.append(definition) %}
        {% elif node %}
            {% do comments.update({full_name_of(node): comment or ''}) %}
        {% elif database == this.schema and name.startswith(prefix) %}
            {% do tables.append(name) %}
        {% endif %}
    {% endfor %}
    {% set version = prefix ~ local_md5(sql ~ storage_clause() ~ definitions | join)[:12] %}
    {{ return({
        'upstream': upstream,
        'version': version,
        'rows': this.incorporate(path={'identifier': version ~ '_rows'}),
        'commits': this.incorporate(path={'identifier': version ~ '_commits'}),
        'tables': tables,
        'comments': comments,
        'comment': comments.get(full_name_of(model), ''),
    }) }}
{% endmacro %}

{# An incremental model's comment starts with the version that it shows. #}
{% macro commits_of(node, comment) -%}
    {{ node.schema }}.{{ comment.split(' ')[0] }}_commits
{%- endmacro %}
