models:
  - name: int_swaps
    description: One row per Swap log of a pool in dex_pools, in one shape for all venues.
    columns:
      - name: token_paid_raw
        description: How much of the project token went into the pool, net. Negative if it came out.
      - name: quote_paid_raw
        description: The same for the other token.
      - name: price
        description: Quote per token, as paid. Null unless one token went in and the other came out.
      - name: mid_price
        description: Quote per token, in the pool after the swap.
      - name: token_reserve
        description: In whole tokens. For V3 and V4, what a V2 pair would need to be as deep at this price.

unit_tests:
  - name: v3_mainnet_swaps_and_a_price_whose_square_overflows
    model: int_swaps
    description: >
      The first two are mainnet's swaps in blocks 13,666,363 and 13,244,807, the first with its pool's price in that
      block. Burn, Collect and a fork's Swap are no trades.
    given:
      - input: source('eth_raw', 'contracts')
        rows: []
      - input: ref('dex_pools')
        format: csv
        rows: |
          pool,is_base_token0,token_decimals,quote_decimals,fee_ppm
          weth_pool,true,8,18,3000
          usdc_pool,true,8,6,3000
          far_pool,true,0,30,3000
      - input: ref('stg_logs')
        format: csv
        rows: |
          {% set swap = '0xc42079f94a6350d7e6235f29174924f928cc2ac818eb64fed8004e115fbcca67' -%}
          {% set burn = '0x0c396cd989a39f4459b5fa1aed6a9a8dcdbc45908acfd67e028cd568da98982c' -%}
          {% set collect = '0x70935338e69775456a85ddef226c395fb668b63fa0115f5f20610b388e6ca9c0' -%}
          {% set words, root = '0x' ~ '%064x' * 4, 29332529348995590014546110303344838 -%}
          log_index,contract_address,topic0,data
          0,weth_pool,{{ swap }},{{ words % (2 ** 256 - 215725011, 29661130265653436620, root, 1) }}
          1,usdc_pool,{{ swap }},{{ words % (119585114, 2 ** 256 - 56045711040, 20 * 2 ** 96, 1) }}
          2,far_pool,{{ swap }},{{ words % (1, 2 ** 256 - 5 * 10 ** 30, 2 * 10 ** 15 * 2 ** 96, 1) }}
          3,weth_pool,{{ burn }},{{ words % (1, 2, 3, 0) }}
          4,weth_pool,{{ collect }},{{ words % (1, 2, 3, 0) }}
          5,fork_pool,{{ swap }},{{ words % (1, 2 ** 256 - 1, root, 1) }}
    expect:
      format: csv
      rows: |
        log_index,token_paid_raw,quote_paid_raw,price,mid_price
        0,-215725011,29661130265653436620,13.749509,13.706919
        1,119585114,-56045711040,46866.795678,40000
        2,1,-5000000000000000000000000000000,5,4

  - name: v4_signs_are_the_traders_and_each_swap_has_its_fee
    model: int_swaps
    description: >
      The first is what Uniswap's PoolManager logs when a trader pays 1,000,000 of token0. Then WBTC is token1 against
      ether, a hook leaves 0 for 0, and a stranger logs a pool's id.
    given:
      - input: source('eth_raw', 'contracts')
        format: csv
        rows: |
          address,role
          manager,pool_manager
      - input: ref('dex_pools')
        format: csv
        rows: |
          pool,is_base_token0,token_decimals,quote_decimals,fee_ppm
          even,true,6,6,3000
          ether,false,8,18,
      - input: ref('stg_logs')
        format: csv
        rows: |
          {% set swap = '0x40e9cecb9f5f1f1c5b9c97dec2917b7ee92e57ba5563708daca94dd84ad7112f' -%}
          {% set words, root = '0x' ~ '%064x' * 6, 2 ** 96 // 500000 -%}
          log_index,contract_address,topic0,topic1,data
          0,manager,{{ swap }},even,{{ words % (2 ** 256 - 1000000, 996999, 2 ** 96, 1, 0, 3000) }}
          1,manager,{{ swap }},ether,{{ words % (2 ** 256 - 12 * 10 ** 18, 50000000, root, 1, 0, 450) }}
          2,manager,{{ swap }},ether,{{ words % (0, 0, root, 1, 0, 900) }}
          3,stranger,{{ swap }},ether,{{ words % (2 ** 256 - 1, 1, root, 1, 0, 450) }}
    expect:
      format: csv
      rows: |
        log_index,token_paid_raw,quote_paid_raw,price,mid_price,fee_ppm
        0,1000000,-996999,0.996999,1,3000
        1,-50000000,12000000000000000000,24,25,450
        2,0,0,,25,900

  - name: v2_nets_both_inputs_and_takes_the_sync_before_the_swap
    model: int_swaps
    given:
      - input: source('eth_raw', 'contracts')
        rows: []
      - input: ref('dex_pools')
        format: csv
        rows: |
          pool,is_base_token0,token_decimals,quote_decimals,fee_ppm
          pair,true,0,0,3000
      - input: ref('stg_logs')
        format: csv
        rows: |
          {% set swap = '0xd78ad95fa46c994b6551d0da85fc275fe613ce37657fb8d5e3d130840159d822' -%}
          {% set sync = '0x1c411e9a96e071241c2f21f7726b17ae89e3cab4c78be50e062b03a9fffbbad1' -%}
          log_index,contract_address,topic0,data
          0,pair,{{ sync }},0x{{ '%064x' * 2 % (100, 2000) }}
          1,pair,{{ swap }},0x{{ '%064x' * 4 % (2, 5, 0, 47) }}
          2,pair,{{ sync }},0x{{ '%064x' * 2 % (80, 2520) }}
          3,pair,{{ swap }},0x{{ '%064x' * 4 % (0, 520, 20, 0) }}
    expect:
      format: csv
      rows: |
        log_index,token_paid_raw,quote_paid_raw,price,mid_price,token_reserve
        1,2,-42,21,20,100
        3,-20,520,26,31.5,80
