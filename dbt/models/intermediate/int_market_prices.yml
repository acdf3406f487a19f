models:
  - name: int_market_prices
    description: >
      One row per project token and window of 50 blocks in which it traded against a token priced by feeds or at a
      dollar.
    columns:
      - name: block_number
        description: The first block of the window with such a trade.
      - name: price_usd
        description: The median of the prices paid, weighted by value.

unit_tests:
  - name: a_market_price_is_the_median_by_value
    model: int_market_prices
    description: >
      The two dear trades are outweighed. In the later windows one trade is dust, and the other's quote has no price.
    given:
      - input: ref('int_swaps')
        format: csv
        rows: |
          block_number,token_address,quote_address,price,quote_paid
          101,own,weth,1,10
          102,own,weth,8,-2
          103,own,weth,9,2
          151,own,weth,5,0.001
          201,own,junk,5,10
      - input: ref('int_feed_prices')
        format: csv
        rows: |
          token_address,from_block,price_usd
          weth,0,2000
    expect:
      format: csv
      rows: |
        block_number,price_usd
        101,2000
