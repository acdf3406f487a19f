models:
  - name: dex_trades
    description: >
      One row per Swap log of a pool in dex_pools, so a routed order is several rows. Bought and sold are the trader's
      view, net of whatever went both ways.
    data_tests:
      - unique_together:
          arguments:
            columns: [block_number, log_index]
    columns:
      - name: block_number
        description: The block.
      - name: log_index
        description: Position of the Swap log in its block.
      - name: block_timestamp
        description: Time of the block, in UTC.
      - name: transaction_hash
        description: The transaction.
      - name: venue
        description: One of uniswap_v2, uniswap_v3, uniswap_v4 and sushiswap_v2.
      - name: pool
        description: The pool's address, or in V4 its 32-byte id.
      - name: token
        description: The symbol of the pool's base token.
      - name: token_address
        description: The base token's contract.
      - name: market
        description: Base and quote, such as WBTC/WETH. Ether counts as WETH.
      - name: side
        description: Whether the trader did buy or sell the base token. A swap of nothing for nothing reads as sell.
      - name: token_amount
        description: How much of the base token, in whole tokens. Null if it would overflow.
      - name: price
        description: >
          Quote per token as paid, fee included. Null unless one token went in and the other came out, with known
          decimals.
      - name: mid_price
        description: Quote per token in the pool after the swap. Null if unknown.
      - name: fee_ppm
        description: This swap's fee rate, in millionths.
      - name: depth_usd
        description: >
          About how many dollars would move the pool's price by 1% after the swap. Null if the token has no price.
      - name: token_bought_address
        description: The token that left the pool. Ether is the zero address.
      - name: token_sold_address
        description: The token that entered it. Ether is the zero address.
      - name: token_bought_symbol
        description: The bought token's symbol.
      - name: token_sold_symbol
        description: The sold token's symbol.
      - name: token_bought_amount
        description: In whole tokens. Null if the decimals are unknown, or if it would overflow.
      - name: token_sold_amount
        description: In whole tokens. Null if the decimals are unknown, or if it would overflow.
      - name: token_bought_amount_raw
        description: In the token's smallest unit.
      - name: token_sold_amount_raw
        description: In the token's smallest unit.
      - name: token_bought_usd
        description: The bought leg in dollars. Null if its token has no price.
      - name: token_sold_usd
        description: The sold leg in dollars. Null if its token has no price.
      - name: amount_usd
        description: >
          The quote's leg if a feed or the dollar prices it or the base has no price, and otherwise the base's. Null if
          neither has a price.
      - name: has_price_disagreement
        description: Whether both legs have a value and these differ by more than price_tolerance.
      - name: sender
        description: Who called the pool, which is often a router.
      - name: recipient
        description: Whom the pool paid. Null in V4, which does not log it.
      - name: tx_from
        description: The transaction's signer. Null while its receipt is pending.

unit_tests:
  - name: trades_are_the_traders_view_and_take_the_surer_legs_value
    model: dex_trades
    description: >
      The first is mainnet's sale in block 13,244,807. Then come a purchase far off the feed's price, one with a token
      that has no price, and V4's 0 for 0.
    given:
      - input: ref('int_swaps')
        format: csv
        rows: |
          block_number,pool,token_address,quote_address,token_paid_raw,quote_paid_raw,price
          1,usdc_pool,wbtc,usdc,119585114,-56045711040,46866.8
          2,usdc_pool,wbtc,usdc,-100000000,60000000000,60000
          3,junk_pool,wbtc,junk,-200000000,7,
          4,usdc_pool,wbtc,usdc,0,0,
      - input: ref('dex_pools')
        format: csv
        rows: |
          pool,token_address,token_decimals,quote_address,quote_decimals
          usdc_pool,wbtc,8,usdc,6
          junk_pool,wbtc,8,junk,
      - input: ref('token_prices')
        format: csv
        rows: |
          token_address,price_usd,price_source
          wbtc,47000,feed
          usdc,1,par
      - input: ref('stg_swap_receipts')
        format: csv
        rows: |
          block_number,topic0,tx_from
          1,0xc42079f94a6350d7e6235f29174924f928cc2ac818eb64fed8004e115fbcca67,alice
    expect:
      format: csv
      rows: |
        side,token_bought_address,token_bought_amount,token_sold_amount,amount_usd,has_price_disagreement,tx_from
        sell,usdc,56045.71104,1.19585114,56045.71104,false,alice
        buy,wbtc,1,60000,60000,true,
        buy,wbtc,2,,94000,false,
        sell,usdc,0,0,0,false,
