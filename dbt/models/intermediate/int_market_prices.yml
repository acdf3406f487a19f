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
