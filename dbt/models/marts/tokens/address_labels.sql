{{ config(materialized='table', order_by='address') }}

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
        pool,
        name,
        'pool',
        'its factory',
        2
    from {{ ref('dex_pools') }}
    where venue != 'uniswap_v4'
    union all
    select
        address,
        name,
        'pool',
        'Uniswap',
        2
    from {{ source('eth_raw', 'contracts') }}
    where role = 'pool_manager'
    union all
    select
        merchant,
        concat('Merchant ', left(merchant, 8)),
        'merchant',
        'the WBTC contracts',
        3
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
