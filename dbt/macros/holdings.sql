{% macro newest_stretches() -%}
    select
        tokens.symbol as token,
        tokens.token_address as token_address,
        tokens.decimals as decimals,
        max(stretches.first_block) as stretch,
        max(stretches.last_block) as last_block
    from ({{ covered('transfers') }}) as stretches
    inner join {{ ref('stg_tokens') }} as tokens on stretches.token_address = tokens.token_address
    group by tokens.symbol, tokens.token_address, tokens.decimals
{%- endmacro %}

{# Over rows of int_holdings. If the known balances make up the whole supply, there is no other holder. #}
{% macro adds_up(balance) -%}
    coalesce(
        count({{ balance }}) = count()
        and sum(if(address != {{ zero_address() }}, {{ balance }}, toUInt256(0)))
        = anyIf({{ balance }}, address = {{ zero_address() }}),
        false
    )
{%- endmacro %}
