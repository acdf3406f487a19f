models:
  - name: dex_arbitrages
    description: >
      One row per cycle of swaps, within a transaction, that passes through a project token and returns to the token
      that it began with.
    data_tests:
      - unique_together:
          arguments:
            columns: [block_number, log_index]
    columns:
      - name: block_number
        description: The block.
      - name: log_index
        description: Position in its block of the cycle's earliest Swap log.
      - name: block_timestamp
        description: Time of the block, in UTC.
      - name: transaction_hash
        description: The transaction.
      - name: token
        description: The symbol of the first project token that the cycle buys.
      - name: tx_from
        description: The transaction's signer.
      - name: tx_to
        description: The contract that it called. Null if it created one.
      - name: legs
        description: Swaps in the cycle.
      - name: pools
        description: Their pools, in the order in which the tokens flow.
      - name: route
        description: >
          The tokens in that order, such as WETH > WBTC > WETH. An unfamiliar token shows as the start of its address.
      - name: profit_token_address
        description: The token that the cycle starts and ends with. Ether counts as WETH.
      - name: profit_token_symbol
        description: Its symbol. Null if unknown.
      - name: profit_amount_raw
        description: The last output less the first input, before gas, in the token's smallest unit. It can be negative.
      - name: profit_amount
        description: The same in whole tokens. Null if the decimals are unknown, or if it would overflow.
      - name: profit_usd
        description: The same in dollars. Null if the amount or the price is unknown.
      - name: gas_usd
        description: >
          What the whole transaction paid for gas, in dollars, repeated on each of its cycles. Null if ether has no
          price.

unit_tests:
  - name: cycles_of_two_pools_and_in_flash_order_count_and_a_routed_swap_does_not
    model: dex_arbitrages
    description: >
      Block 1 has a cycle of two pools, and block 2 a thin triangle that is logged last leg first. Block 3 is a routed
      swap, block 4 a round trip in one pool, and block 5 a cycle without a project token.
    given:
      - input: ref('int_swap_legs')
        format: csv
        rows: |
          block_number,log_index,gas_ether,pool,sold,sold_raw,bought,bought_raw
          1,1,0.5,a,weth,2000,wbtc,100
          1,2,0.5,b,wbtc,100,weth,2100
          2,1,0.5,c,usdc,60000,weth,2004
          2,2,0.5,b,wbtc,100,usdc,60000
          2,3,0.5,a,weth,2000,wbtc,100
          3,1,0.5,c,usdc,60000,weth,2000
          3,2,0.5,a,weth,2000,wbtc,100
          4,1,0.5,a,weth,2000,wbtc,100
          4,2,0.5,a,wbtc,100,weth,1990
          5,1,0.5,c,weth,2000,usdc,60000
          5,2,0.5,d,usdc,60000,weth,2100
      - input: ref('stg_tokens')
        format: csv
        rows: |
          token_address
          wbtc
      - input: ref('int_currencies')
        format: csv
        rows: |
          token_address,symbol,decimals
          wbtc,WBTC,2
          weth,WETH,2
          usdc,USDC,0
      - input: ref('token_prices')
        format: csv
        rows: |
          token_address,price_usd
          weth,3000
          0x0000000000000000000000000000000000000000,3000
    expect:
      format: csv
      rows: |
        block_number,token,route,pools,profit_amount_raw,profit_usd,gas_usd
        1,WBTC,WETH > WBTC > WETH,"['a','b']",100,3000,1500
        2,WBTC,WETH > WBTC > USDC > WETH,"['a','b','c']",4,120,1500
