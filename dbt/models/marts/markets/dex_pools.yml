models:
  - name: dex_pools
    description: One row per pool of a known factory that holds a project token.
    data_tests:
      - unique_together:
          arguments:
            columns: [pool]
    columns:
      - name: pool
        description: The pool's address, or in V4 its 32-byte id.
      - name: venue
        description: One of uniswap_v2, uniswap_v3, uniswap_v4 and sushiswap_v2.
      - name: name
        description: Such as Uniswap V3 WBTC/WETH 0.05%. It can hold text from the chain.
      - name: token0
        description: The pool's first token. Ether is the zero address.
      - name: token1
        description: Its second token.
      - name: fee_ppm
        description: The fee, in millionths. Null if it is dynamic.
      - name: is_base_token0
        description: Whether the base token is token0.
      - name: token
        description: The symbol of the base, which is the project token. Of two, it is the one less like money.
      - name: token_address
        description: The base token's contract.
      - name: token_decimals
        description: Its decimals.
      - name: quote_symbol
        description: The other token's symbol. An unfamiliar token's carries the start of its address.
      - name: quote_address
        description: That token's contract.
      - name: quote_decimals
        description: Its decimals. Null if it does not tell.
      - name: market
        description: Base and quote, such as WBTC/WETH. Ether counts as WETH.
      - name: from_block
        description: The block from which the pool's swaps count.
