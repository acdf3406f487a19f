models:
  - name: raw_ethereum_logs
    description: >
      One row per ERC-20 transfer of a project token, whether it was extracted as a log or as a transfer.
      Mints come from the zero address and burns go to it. Transfers of zero are kept.
    data_tests:
      - unique_together:
          arguments:
            columns: [block_number, log_index]
    columns:
      - name: block_number
        description: The block.
      - name: log_index
        description: Position of the Transfer log in its block.
      - name: token
        description: The token's symbol.
      - name: from_address
        description: The sender.
      - name: to_address
        description: The receiver.
      - name: amount
        description: In whole tokens, exact. Null where it would overflow a decimal of 76 digits.
      - name: amount_raw
        description: In the token's smallest unit, exact up to 2^256 - 1.
      - name: token_address
        description: The token's contract.
      - name: transaction_hash
        description: The transaction.
      - name: block_timestamp
        description: Time of the block, in UTC.
