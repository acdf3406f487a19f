models:
  - name: int_pool_hours
    description: One row per pool, hour and bucket with a trade.
    columns:
      - name: priced_volume
        description: The project token's volume in the trades that have a price.
      - name: quote_volume
        description: The quote token's volume in the same trades.
