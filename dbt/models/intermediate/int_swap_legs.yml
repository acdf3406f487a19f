models:
  - name: int_swap_legs
    description: >
      One row per swap in a stored receipt, in any pool of a known factory, that took one token in and paid the other
      out.
    columns:
      - name: sold
        description: The token that went into the pool. Ether counts as WETH.
      - name: bought
        description: The token that came out. Ether counts as WETH.

unit_tests:
  - name: legs_are_of_known_pools_with_ether_as_weth
    model: int_swap_legs
    description: >
      The second is in a pool that holds no project token. The third is a fork's, and the fourth a flash loan.
    given:
      - input: source('eth_raw', 'contracts')
        format: csv
        rows: |
          address,role
          manager,pool_manager
      - input: ref('dex_pools')
        format: csv
        rows: |
          pool,token0,token1
          id,0x0000000000000000000000000000000000000000,wbtc
      - input: ref('stg_swap_receipts')
        format: csv
        rows: |
          {% set v2 = '0xd78ad95fa46c994b6551d0da85fc275fe613ce37657fb8d5e3d130840159d822' -%}
          {% set v4 = '0x40e9cecb9f5f1f1c5b9c97dec2917b7ee92e57ba5563708daca94dd84ad7112f' -%}
          {% set words = '0x' ~ '%064x' * 4 -%}
          contract_address,token0,token1,topic0,topic1,data
          manager,,,{{ v4 }},id,{{ words % (2 ** 256 - 20, 1, 0, 0) }}
          pair,usdc,dai,{{ v2 }},,{{ words % (0, 9, 8, 0) }}
          fork,,,{{ v2 }},,{{ words % (0, 9, 8, 0) }}
          pair,usdc,dai,{{ v2 }},,{{ words % (1003, 0, 1000, 0) }}
    expect:
      format: csv
      rows: |
        pool,sold,sold_raw,bought,bought_raw
        id,0xc02aaa39b223fe8d0a0e5c4f27ead9083c756cc2,20,wbtc,1
        pair,dai,9,usdc,8
