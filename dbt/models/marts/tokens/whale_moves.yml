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

unit_tests:
  - name: a_whale_reaches_the_threshold_in_dollars_or_in_tokens
    model: whale_moves
    given:
      - input: ref('token_transfers')
        format: csv
        rows: |
          block_number,token_address,kind,from_address,to_address,amount,amount_usd
          1,wbtc,transfer,alice,bob,10,1000000
          2,wbtc,transfer,alice,bob,10,999999
          3,wbtc,mint,0x0000000000000000000000000000000000000000,bob,20,2000000
          4,wbtc,transfer,alice,alice,20,2000000
          5,own,transfer,alice,bob,50,
          6,own,transfer,alice,bob,49,2000000
      - input: source('eth_raw', 'whale_thresholds')
        format: csv
        rows: |
          address,least_usd,least_amount
          wbtc,1000000,
          own,1000000,50
    expect:
      format: csv
      rows: |
        block_number
        1
        5
