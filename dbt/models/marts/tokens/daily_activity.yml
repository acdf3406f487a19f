models:
  - name: daily_activity
    description: One row per token and UTC day that its covered blocks touch, quiet days included.
    data_tests:
      - unique_together:
          arguments:
            columns: [token, day]
    columns:
      - name: token
        description: The token's symbol.
      - name: day
        description: The day, in UTC.
      - name: transfers
        description: Transfers of more than zero, other than mints, burns and deposits for burning.
      - name: volume
        description: Their sum, in whole tokens. Null if it would overflow.
      - name: volume_usd
        description: The value of those that have a price, in dollars. Null if there are transfers and none has one.
      - name: unpriced_transfers
        description: How many of them volume_usd leaves out.
      - name: active_addresses
        description: Addresses that sent or received more than zero, in mints and burns too.
      - name: is_partial_day
        description: True if a stretch of covered blocks starts or ends on the day, so that some of it may be missing.
      - name: first_block
        description: The day's first covered block that has a log or a read. With none, last_block + 1.
      - name: last_block
        description: The last such block up to the day's end.

unit_tests:
  - name: trap_2_and_6_volume_leaves_out_deposits_and_zeros
    model: daily_activity
    description: The 2nd is quiet, and nothing on the 3rd has a price. The last transfer is outside any stretch.
    given:
      - input: ref('int_token_days')
        format: csv
        rows: |
          day
          2024-01-01
          2024-01-02
          2024-01-03
      - input: ref('token_transfers')
        format: csv
        rows: |
          block_timestamp,stretch,kind,from_address,to_address,amount,amount_raw,amount_usd
          2024-01-01,1,mint,0x{{ '0' * 40 }},merchant,5,500000000,50
          2024-01-01,1,burn_deposit,merchant,controller,2,200000000,20
          2024-01-01,1,burn,controller,0x{{ '0' * 40 }},2,200000000,20
          2024-01-01,1,transfer,victim,forger,0,0,0
          2024-01-01,1,transfer,merchant,alice,1,100000000,10
          2024-01-01,1,transfer,alice,bob,3,300000000,
          2024-01-03,1,transfer,bob,bob,4,400000000,
          2024-01-03,,transfer,bob,carol,7,700000000,70
    expect:
      format: csv
      rows: |
        day,transfers,volume,volume_usd,unpriced_transfers,active_addresses
        2024-01-01,2,4,10,1,4
        2024-01-02,0,0,0,0,0
        2024-01-03,1,4,,1,1
