{#
    What a node reads, however indirectly, by how a change in it shows:
    datasets and incremental models have commits, lookups are compared by their rows, and views by their SQL.
#}
{% macro upstream_of(node, found=none) %}
    {% set found = found or {'datasets': [], 'models': [], 'lookups': [], 'views': []} %}
    {% for id in node.depends_on.nodes %}
        {% set parent = graph.sources.get(id) or graph.nodes[id] %}
        {% if 'takes_effect_at' in (parent.config.meta or {}) %}
            {% set kind = 'models' if parent.config.materialized == 'incremental_table' else 'lookups' %}
        {% elif parent.source_name == 'eth_raw' %}
            {% set kind = 'datasets' %}
        {% elif parent.config.materialized == 'incremental_by_bucket' %}
            {% set kind = 'models' %}
        {% elif parent.config.materialized in ('view', 'ephemeral') %}
            {% set kind = 'views' %}
            {% do upstream_of(parent, found) %}
        {% else %}
            {% do exceptions.raise_compiler_error(
                this.identifier ~ ' reads ' ~ id ~ ', whose changes it could not see. '
                ~ 'Give that a takes_effect_at in its meta, or materialize ' ~ this.identifier ~ ' as a table.'
            ) %}
        {% endif %}
        {% if id not in found[kind] | map(attribute='unique_id') %}
            {% do found[kind].append(parent) %}
        {% endif %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{% macro full_name_of(node) -%}
    {{ node.schema }}.{{ node.alias or node.identifier }}
{%- endmacro %}
