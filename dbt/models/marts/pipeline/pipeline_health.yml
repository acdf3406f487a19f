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

unit_tests:
  - name: what_is_missing_is_the_worst_tokens
    model: pipeline_health
    given:
      - input: source('eth_raw', 'chain')
        format: csv
        rows: |
          chain_id
          1
      - input: ref('pipeline_coverage')
        format: csv
        rows: |
          subject,token_address,first_block,last_block,blocks,is_covered
          transfers,wbtc,100,199,100,true
          transfers,wbtc,200,209,10,false
          transfers,wbtc,210,299,90,true
          transfers,wbtc,300,304,5,false
          transfers,dai,200,207,8,false
          receipts,wbtc,100,129,30,false
      - input: ref('int_block_times')
        format: csv
        rows: |
          block_number,last_block,first_time,last_time
          100,299,2024-01-01,2024-01-02
          5000,5000,2024-02-01,2024-02-01
    expect:
      format: csv
      rows: |
        first_block,last_block,last_block_time,missing_blocks,pending_trade_blocks,pending_receipt_blocks
        100,299,2024-01-02,15,0,30
