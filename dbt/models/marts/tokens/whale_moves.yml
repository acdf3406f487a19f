models:
  - name: whale_moves
    description: >
      One row per ordinary transfer between two addresses that reaches the token's whale threshold. Under a threshold in
      dollars, a transfer with no price has no row.
    data_tests:
      - unique_together:
          arguments:
            columns: [block_number, log_index]
    columns:
      - name: block_number
        description: The block.
      - name: log_index
        description: Position of the Transfer log in its block.
      - name: block_timestamp
        description: Time of the block, in UTC.
      - name: transaction_hash
        description: The transaction.
      - name: token
        description: The token's symbol.
      - name: token_address
        description: The token's contract.
      - name: from_address
        description: The sender.
      - name: to_address
        description: The receiver.
      - name: amount
        description: In whole tokens, exact. Null where it would overflow.
      - name: amount_usd
        description: In dollars, at that block's price. Null if the price or the amount is unknown.
