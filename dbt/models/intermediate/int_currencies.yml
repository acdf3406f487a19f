models:
  - name: int_currencies
    description: One row per token that is the project's, a built-in quote or in a pool with a project token.
    columns:
      - name: symbol
        description: For a token known only from a pool, its own symbol and the start of its address.
      - name: decimals
        description: Null if the token does not tell.
      - name: from_block
        description: 0, or for a token known only from a pool, the first block of that pool.

unit_tests:
  - name: a_stranger_cannot_take_a_known_tokens_name
    model: int_currencies
    given:
      - input: ref('stg_tokens')
        format: csv
        rows: |
          token_address,symbol,decimals
          wbtc,WBTC,8
      - input: source('eth_raw', 'quotes')
        format: csv
        rows: |
          address,symbol,decimals
          usdc,USDC,6
      - input: ref('stg_pools')
        format: csv
        rows: |
          token0,symbol0,decimals0,token1,symbol1,decimals1
          wbtc,Other,8,0xbad00000,USDC,18
          wbtc,Other,8,usdc,USD Coin,6
    expect:
      format: csv
      rows: |
        token_address,symbol,decimals
        wbtc,WBTC,8
        usdc,USDC,6
        0xbad00000,USDC (0xbad000),18
