models:
  - name: stg_swap_receipts
    description: One row per log in the receipt of a transaction that swaps a project token.
    columns:
      - name: gas_ether
        description: What the whole transaction paid for gas, in ether.
      - name: token0
        description: With token1, the pair of the pool that logged a swap. Null unless a known factory vouches for it.
