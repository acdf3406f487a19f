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

unit_tests:
  - name: the_base_is_the_project_token_in_either_slot
    model: dex_pools
    description: Of two project tokens, the dollar is the quote. A pool that was found twice is listed once.
    given:
      - input: ref('stg_tokens')
        format: csv
        rows: |
          token_address
          wbtc
          usdc
      - input: source('eth_raw', 'quotes')
        format: csv
        rows: |
          address,is_dollar
          wbtc,false
          usdc,true
      - input: ref('int_currencies')
        format: csv
        rows: |
          token_address,symbol
          wbtc,WBTC
          usdc,USDC
          0x0000000000000000000000000000000000000000,ETH
          0xc02aaa39b223fe8d0a0e5c4f27ead9083c756cc2,WETH
      - input: ref('stg_pools')
        format: csv
        rows: |
          pool,venue,token0,token1,fee_ppm,first_block
          id,uniswap_v4,0x0000000000000000000000000000000000000000,wbtc,,30
          pair,sushiswap_v2,usdc,wbtc,3000,20
          pool,uniswap_v3,wbtc,0xc02aaa39b223fe8d0a0e5c4f27ead9083c756cc2,500,40
          pool,uniswap_v3,wbtc,0xc02aaa39b223fe8d0a0e5c4f27ead9083c756cc2,500,10
    expect:
      format: csv
      rows: |
        pool,name,is_base_token0,market,from_block
        id,Uniswap V4 WBTC/ETH dynamic fee,false,WBTC/WETH,30
        pair,SushiSwap WBTC/USDC 0.3%,false,WBTC/USDC,20
        pool,Uniswap V3 WBTC/WETH 0.05%,true,WBTC/WETH,10
