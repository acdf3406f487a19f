models:
  - name: int_balance_steps
    description: One row per row of int_balance_changes, with the balance after it.
    columns:
      - name: balance_raw
        description: In the token's smallest unit. Null where the opening balance is unknown.
      - name: holder_change
        description: 1 if the address became a holder, -1 if it stopped being one, and otherwise 0.
