models:
  - name: pipeline_coverage
    description: One row per subject, token and unbroken range of blocks that is covered, or is wanted and missing.
    data_tests:
      - unique_together:
          arguments:
            columns: [subject, token_address, first_block]
    columns:
      - name: subject
        description: >
          For a token, one of transfers, balances, reconciled, trades and receipts. Otherwise feeds or requests.
      - name: token
        description: The token's symbol, or the feed's name. Empty for requests.
      - name: token_address
        description: The token's contract, or the feed's proxy. Empty for requests.
      - name: first_block
        description: The range's first block.
      - name: last_block
        description: Its last block, which is included.
      - name: blocks
        description: Its length.
      - name: is_covered
        description: False if the range is wanted and missing.
