models:
  - name: token_prices
    description: >
      One row per token and block from which a price holds, or from which it is unknown. It is meant for an ASOF join.
    data_tests:
      - unique_together:
          arguments:
            columns: [token_address, from_block]
    columns:
      - name: token_address
        description: A project token or a built-in quote. Ether is the zero address.
      - name: from_block
        description: The row holds from this block until the token's next row.
      - name: price_usd
        description: Dollars per whole token. Null if unknown.
      - name: price_source
        description: One of feed, par (a dollar token taken at 1) and market. Null if there is no price.
      - name: price_updated_at
        description: >
          When the oldest feed behind the price was updated, or its last trade made, in UTC. Null at par or with no
          price.

unit_tests:
  - name: a_feed_comes_before_the_market_and_no_price_crosses_a_gap
    model: token_prices
    given:
      - input: ref('int_feed_prices')
        format: csv
        rows: |
          token_address,from_block,price_usd,price_source
          wbtc,0,,
          wbtc,120,60000,feed
          wbtc,180,,
      - input: ref('int_market_prices')
        format: csv
        rows: |
          token_address,block_number,price_usd
          wbtc,100,59000
          wbtc,150,61000
      - input: ref('int_trade_stretches')
        format: csv
        rows: |
          token_address,from_block,stretch
          wbtc,100,100
          wbtc,200,
    expect:
      format: csv
      rows: |
        from_block,price_usd,price_source
        0,,
        100,59000,market
        120,60000,feed
        180,61000,market
        200,,
