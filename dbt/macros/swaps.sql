{# The three shapes of a Swap log. #}

{% macro swap_topic(version) -%}
    {{- topic_of({
        2: 'Swap(address,uint256,uint256,uint256,uint256,address)',
        3: 'Swap(address,address,int256,int256,uint160,uint128,int24)',
        4: 'Swap(bytes32,address,int128,int128,uint160,uint128,int24,uint24)',
    }[version]) -}}
{%- endmacro %}

{% macro is_swap() -%}
    topic0 in ({{ swap_topic(2) }}, {{ swap_topic(3) }}, {{ swap_topic(4) }})
{%- endmacro %}

{# Anyone can log a V4 swap with any id, so only the pool manager's count. #}
{% macro pool_of_swap() -%}
    if(
        topic0 = {{ swap_topic(4) }}
        and contract_address in (select address from {{ source('eth_raw', 'contracts') }} where role = 'pool_manager'),
        assumeNotNull(topic1),
        contract_address
    )
{%- endmacro %}

{# How much of token 0 or 1 went into the pool. V2 can take in and pay out both, and V4's sign is the trader's. #}
{% macro paid_into_pool(token) -%}
    multiIf(
        topic0 = {{ swap_topic(2) }}, {{ int_at('data', token) }} - {{ int_at('data', token + 2) }},
        topic0 = {{ swap_topic(3) }}, {{ int_at('data', token) }},
        -{{ int_at('data', token) }}
    )
{%- endmacro %}

{# Ether and WETH are one currency to a trader. #}
{% macro as_wrapped(token) -%}
    if({{ token }} = {{ zero_address() }}, '0xc02aaa39b223fe8d0a0e5c4f27ead9083c756cc2', {{ token }})
{%- endmacro %}
