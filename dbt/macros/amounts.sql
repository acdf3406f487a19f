{# Digits after the point in every amount: 18, or more if a token of the project needs them. #}
{% macro amount_scale() -%}
    {#- The graph is all that one invocation's models share, so it keeps the answer. -#}
    {%- if execute and 'amount_scale' not in graph -%}
        {%- do graph.update(amount_scale=first_value_of('select greatest(18, max(decimals)) from eth_raw.tokens')) -%}
    {%- endif -%}
    {{- graph.amount_scale if execute else 18 -}}
{%- endmacro %}

{# By way of text, since converting a large integer to a decimal wraps silently. #}
{% macro to_amount(raw, decimals) -%}
    {%- set scale = amount_scale() | int -%}
    if(
        length(toString(abs({{ raw }}))) - {{ decimals }} <= {{ 76 - scale }},
        toDecimal256OrNull(concat(toString({{ raw }}), 'e-', toString({{ decimals }})), {{ scale }}),
        null
    )
{%- endmacro %}

{# Sums of decimals wrap silently too, so a rough sum decides whether the exact one can be trusted.
   A null amount is one that overflowed, and a sum that skipped it would be too low. #}
{% macro sum_amounts(amount, condition='true') -%}
    if(
        countIf({{ condition }} and {{ amount }} is null) = 0
        and coalesce(sumIf(toFloat64({{ amount }}), {{ condition }}), 0) < 1e{{ 76 - amount_scale() | int }},
        coalesce(sumIf({{ amount }}, {{ condition }}), 0),
        null
    )
{%- endmacro %}

{% macro sum_if_all_known(value) -%}
    if(count({{ value }}) = count(), sum({{ value }}), null)
{%- endmacro %}
