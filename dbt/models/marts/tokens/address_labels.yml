models:
  - name: address_labels
    description: >
      One row per address that has a name. A built-in label or the project's own comes before a pool's name, and that
      before a merchant's.
    columns:
      - name: address
        description: The address.
      - name: name
        description: The entity. Addresses with one name and category count as one in entity_flows.
      - name: category
        description: Such as exchange, lending, bridge, merchant, pool or dex, or one of the project's own.
      - name: source
        description: Where the label comes from.

unit_tests:
  - name: a_label_comes_before_a_pools_or_merchants_name
    model: address_labels
    given:
      - input: source('eth_raw', 'labels')
        format: csv
        rows: |
          address,name,category
          named,CoinList,merchant
          mine,Our pool,treasury
      - input: ref('dex_pools')
        format: csv
        rows: |
          pool,name,venue
          mine,Uniswap V2 WBTC/WETH 0.3%,uniswap_v2
          pair,Uniswap V3 WBTC/WETH 0.3%,uniswap_v3
          id,Uniswap V4 WBTC/ETH 0.3%,uniswap_v4
      - input: source('eth_raw', 'contracts')
        rows: []
      - input: ref('wbtc_merchants')
        format: csv
        rows: |
          merchant
          named
          0x12345678
    expect:
      format: csv
      rows: |
        address,name,category
        named,CoinList,merchant
        mine,Our pool,treasury
        pair,Uniswap V3 WBTC/WETH 0.3%,pool
        0x12345678,Merchant 0x123456,merchant
