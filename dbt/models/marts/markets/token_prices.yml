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
