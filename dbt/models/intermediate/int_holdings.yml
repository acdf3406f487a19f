models:
  - name: int_holdings
    description: >
      One row per token, stretch and address that moved or was read in it. The zero address's row holds the supply.
    columns:
      - name: stretch
        description: The first block of an unbroken range of covered blocks.
      - name: first_moved_block
        description: A block in the bucket of the address's first transfer. Null if it had none.
      - name: opening_raw
        description: The balance just before the stretch. Null if unknown.
      - name: closing_raw
        description: The balance at the stretch's last block. Null if unknown.
      - name: follows_transfers
        description: False if reconciliation saw balances move without transfers, as a rebasing token's do.
