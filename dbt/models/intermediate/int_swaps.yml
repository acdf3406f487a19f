models:
  - name: int_swaps
    description: One row per Swap log of a pool in dex_pools, in one shape for all venues.
    columns:
      - name: token_paid_raw
        description: How much of the project token went into the pool, net. Negative if it came out.
      - name: quote_paid_raw
        description: The same for the other token.
      - name: price
        description: Quote per token, as paid. Null unless one token went in and the other came out.
      - name: mid_price
        description: Quote per token, in the pool after the swap.
      - name: token_reserve
        description: In whole tokens. For V3 and V4, what a V2 pair would need to be as deep at this price.
