models:
  - name: int_opening_balances
    description: One row per token, stretch and address that moved in it and did not open at zero.
    columns:
      - name: balance_raw
        description: 0 where is_unknown is set.
