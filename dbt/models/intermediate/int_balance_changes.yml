models:
  - name: int_balance_changes
    description: One row per token, stretch, address, day and bucket in which the address was party to a transfer.
    columns:
      - name: block_number
        description: The last block with such a transfer.
      - name: change_raw
        description: The net change, in the token's smallest unit. The zero address stands for the supply.
