models:
  - name: pipeline_health
    description: One row, on how far the loaded blocks reach and what they lack.
    columns:
      - name: chain_id
        description: The lake's chain.
      - name: first_block
        description: The first block in which a token's transfers are covered. Null if there is none.
      - name: last_block
        description: The last such block. Null if there is none.
      - name: first_block_time
        description: Time of the earliest log or read in that span, in UTC. Null if there is none.
      - name: last_block_time
        description: Time of the latest, in UTC. The lag is now() less this. Null if there is none.
      - name: missing_blocks
        description: Wanted blocks without transfers, for the token that lacks the most.
      - name: pending_trade_blocks
        description: Blocks with transfers and without trades, for the token that lacks the most.
      - name: pending_receipt_blocks
        description: Blocks with trades and without their receipts, for the token that lacks the most.
