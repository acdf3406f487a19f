{{ config(materialized='whole_table', order_by='address') }}

with

candidates as (
    select
        address,
        name,
        category,
        source,
        1 as trust
    from {{ source('eth_raw', 'labels') }}
    union all
    select
        pool as address,
        name,
        'pool' as category,
        'its factory' as source,
        2 as trust
    from {{ ref('dex_pools') }}
    where venue != 'uniswap_v4'
    union all
    select
        address,
        name,
        'pool' as category,
        'Uniswap' as source,
        2 as trust
    from {{ source('eth_raw', 'contracts') }}
    where role = 'pool_manager'
    union all
    select
        merchant as address,
        concat('Merchant ', left(merchant, 8)) as name,
        'merchant' as category,
        'the WBTC contracts' as source,
        3 as trust
    from {{ ref('wbtc_merchants') }}
)

select
    address,
    name,
    category,
    source
from candidates
order by address, trust
limit 1 by address
