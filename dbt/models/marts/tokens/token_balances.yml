models:
  - name: token_balances
    description: >
      One row per token and address whose balance is above zero or unknown, at the token's newest covered block. An
      address that the loaded blocks and the labels do not name has no row.
    data_tests:
      - unique_together:
          arguments:
            columns: [token, address]
    columns:
      - name: token
        description: The token's symbol.
      - name: address
        description: The holder.
      - name: balance
        description: In whole tokens. Null if unknown, or if it would overflow.
      - name: balance_raw
        description: In the token's smallest unit. Null if unknown.
      - name: token_address
        description: The token's contract.
      - name: as_of_block
        description: The token's newest covered block.
