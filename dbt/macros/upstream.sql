{# Every source and model that a node reads, however indirectly. #}
{% macro upstream_of(node) %}
    {% set found = [] %}
    {% for id in node.depends_on.nodes %}
        {% if id in graph.sources and graph.sources[id].source_name == 'eth_raw' %}
            {% do found.append(graph.sources[id]) %}
        {% elif id in graph.nodes and graph.nodes[id].config.materialized in ('view', 'ephemeral') %}
            {% do found.extend([graph.nodes[id]] + upstream_of(graph.nodes[id])) %}
        {% else %}
            {% do exceptions.raise_compiler_error(
                this.identifier ~ ' reads ' ~ id ~ ', whose changes it could not see. '
                ~ 'Read only eth_raw and views of it, or materialize it as a table.'
            ) %}
        {% endif %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{# Changes with the model's SQL and with any view beneath it, the list of tokens included. #}
{% macro definition_hash(sql, upstream) %}
    {% set query %}
        select lower(hex(SHA256(toString(arraySort(groupArray(create_table_query))))))
        from system.tables
        where concat(database, '.', name) in (
            {% for node in upstream %}'{{ node.schema }}.{{ node.alias or node.identifier }}', {% endfor %}'eth_raw.tokens'
        )
    {% endset %}
    {{ return(local_md5(sql ~ first_value_of(query))[:12]) }}
{% endmacro %}
