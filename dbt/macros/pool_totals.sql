{# Adds up rows of int_pool_hours. #}
{% macro pool_totals() -%}
    sum(trade_count) as trades,
    {{ sum_amounts('token_volume') }} as volume,
    {{ sum_if_all_known('usd_volume') }} as volume_usd,
    sum(quote_volume) / nullIf(sum(priced_volume), 0) as vwap,
    volume_usd / nullIf(toFloat64(volume), 0) as vwap_usd,
    sum(disagreement_count) as disagreements
{%- endmacro %}
