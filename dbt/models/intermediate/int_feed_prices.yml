models:
  - name: int_feed_prices
    description: One row per token that feeds or the dollar price, and block from which that price holds.
    columns:
      - name: price_usd
        description: >
          The product of the token's feeds, or else 1 for a dollar token. Null if one is unknown or not positive.
      - name: price_updated_at
        description: When the older of the feeds was updated.
