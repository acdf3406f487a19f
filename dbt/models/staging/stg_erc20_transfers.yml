models:
  - name: stg_erc20_transfers
    description: One row per transfer in the erc20_transfers dataset, of any token.
    columns:
      - name: block_number
        description: The block.
      - name: log_index
        description: Position of the Transfer log in its block.
      - name: block_timestamp
        description: Time of the block, in UTC.
      - name: transaction_hash
        description: The transaction.
      - name: token_address
        description: The token's contract.
      - name: from_address
        description: The sender.
      - name: to_address
        description: The receiver.
      - name: amount_raw
        description: The amount in the token's smallest unit.
