{{ config(materialized='incremental_by_bucket', order_by='(block_number, log_index)') }}

with

transactions as (
    select
        block_number,
        block_timestamp,
        transaction_hash,
        tx_from,
        tx_to,
        gas_ether,
        arraySort(groupArray((log_index, pool, sold, bought, sold_raw, bought_raw))) as swaps,
        arrayEnumerate(swaps) as places,
        swaps.1 as log_indexes,
        swaps.2 as swap_pools,
        swaps.3 as sold_tokens,
        swaps.4 as bought_tokens,
        swaps.5 as sold_amounts,
        swaps.6 as bought_amounts
    from {{ ref('int_swap_legs') }}
    where {{ in_changed_buckets() }}
    group by block_number, block_timestamp, transaction_hash, tx_from, tx_to, gas_ether
    having count() between 2 and {{ var('most_swaps_in_transaction') }}
),

-- A leg leads to the one in another pool that sells what it bought, to within 1%. Flash swaps log in any order.
linked as (
    select
        * except (swaps),
        arrayMap(
            this -> arrayMin(arrayMap(
                other -> (
                    if(
                        sold_tokens[other] = bought_tokens[this] and swap_pools[other] != swap_pools[this],
                        abs(toFloat64(sold_amounts[other] - bought_amounts[this])) / toFloat64(bought_amounts[this]),
                        1
                    ),
                    (other - this + length(places)) % length(places),
                    other
                ),
                places
            )),
            places
        ) as nearest,
        arrayMap(link -> if(link.1 <= 0.01, link.3, 0), nearest) as successors
    from transactions
),

walks as (
    select
        * except (nearest, places),
        start,
        arrayFold(
            (walk, step) -> if(
                bought_tokens[walk[-1]] = sold_tokens[start]
                or successors[walk[-1]] = 0
                or has(walk, successors[walk[-1]]),
                walk,
                arrayPushBack(walk, successors[walk[-1]])
            ),
            range(length(places) - 1),
            [start]
        ) as path
    from linked
    array join places as start
    where successors[start] != 0
),

-- A cycle with a thin margin closes from any of its legs. It starts where the amounts differ most.
cycles as (
    select
        block_number,
        block_timestamp,
        transaction_hash,
        tx_from,
        tx_to,
        gas_ether,
        arrayMin(place -> log_indexes[place], path) as log_index,
        arrayMap(place -> swap_pools[place], path) as pools,
        arrayMap(place -> sold_tokens[place], path) as route_tokens,
        route_tokens[1] as profit_token_address,
        bought_amounts[path[-1]] - sold_amounts[start] as profit_amount_raw,
        abs(toFloat64(profit_amount_raw)) / toFloat64(sold_amounts[start]) as margin,
        log_indexes[path[-1]] as closing_index,
        {{ zero_address() }} as ether
    from walks
    where bought_tokens[path[-1]] = sold_tokens[start] and length(path) > 1
    order by margin desc, start asc
    limit 1 by block_number, log_index
),

-- Two legs may lead to the same one, whose output can be counted only once.
distinct_cycles as (
    select
        *,
        arrayFirst(
            each -> each in (select tokens.token_address from {{ ref('stg_tokens') }} as tokens),
            arrayRotateLeft(cycles.route_tokens, 1)
        ) as project_token
    from cycles
    where project_token != ''
    order by log_index
    limit 1 by block_number, closing_index
),

named as (
    select
        cycles.* except (block_number),
        cycles.block_number as block_number,
        arrayMap(each -> {{ symbol_of('each') }}, cycles.route_tokens) as route_symbols,
        currencies.decimals,
        nullIf(currencies.symbol, '') as profit_token_symbol,
        prices.price_usd as price_usd,
        ether_prices.price_usd * cycles.gas_ether as gas_usd
    from distinct_cycles as cycles
    asof left join {{ ref('int_currencies') }} as currencies
        on cycles.profit_token_address = currencies.token_address and cycles.block_number >= currencies.from_block
    asof left join {{ ref('token_prices') }} as prices
        on cycles.profit_token_address = prices.token_address and cycles.block_number >= prices.from_block
    asof left join {{ ref('token_prices') }} as ether_prices
        on cycles.ether = ether_prices.token_address and cycles.block_number >= ether_prices.from_block
)

select
    block_number,
    log_index,
    block_timestamp,
    transaction_hash,
    route_symbols[indexOf(route_tokens, project_token)] as token,
    tx_from,
    tx_to,
    length(pools) as legs,
    pools,
    arrayStringConcat(arrayPushBack(route_symbols, route_symbols[1]), ' > ') as route,
    profit_token_address,
    profit_token_symbol,
    profit_amount_raw,
    {{ to_amount('profit_amount_raw', 'decimals') }} as profit_amount,
    toFloat64(profit_amount) * price_usd as profit_usd,
    gas_usd
from named
