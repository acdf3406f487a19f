{# A day's figures take effect at its last block, so a change anywhere in the day rebuilds them. #}
{% macro changed_days() -%}
    select * from {{ ref('int_token_days') }} where last_block >= {{ first_changed_block() }}
{%- endmacro %}

{# The covered transfers from the first of these days on. Anyone can forge one of zero. #}
{% macro transfers_of(days) -%}
    select *, toDate(assumeNotNull(block_timestamp)) as day
    from {{ ref('token_transfers') }}
    where block_number >= (select minOrNull(first_block) from {{ days }}) and stretch is not null and amount_raw > 0
{%- endmacro %}
