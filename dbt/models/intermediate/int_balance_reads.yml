models:
  - name: int_balance_reads
    description: One row per token, address and covered block at which the node gave a balance.
    columns:
      - name: balance_raw
        description: For the zero address, the total supply less whatever that address holds.
