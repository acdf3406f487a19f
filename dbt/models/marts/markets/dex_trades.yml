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
