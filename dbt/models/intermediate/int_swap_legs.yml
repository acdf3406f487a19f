models:
  - name: int_swap_legs
    description: >
      One row per swap in a stored receipt, in any pool of a known factory, that took one token in and paid the other
      out.
    columns:
      - name: sold
        description: The token that went into the pool. Ether counts as WETH.
      - name: bought
        description: The token that came out. Ether counts as WETH.
