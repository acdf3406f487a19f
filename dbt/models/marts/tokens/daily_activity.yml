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
  - name: a_quiet_day_is_zero_and_an_unpriced_day_is_null
    model: daily_activity
    given:
      - input: ref('int_token_days')
        format: csv
        rows: |
          token,token_address,day
          WBTC,wbtc,2024-01-01
          WBTC,wbtc,2024-01-02
          WBTC,wbtc,2024-01-03
      - input: ref('int_daily_transfers')
        format: csv
        rows: |
          token_address,day,transfer_count,volume,priced_usd,unpriced_count
          wbtc,2024-01-01,2,1.5,10,1
          wbtc,2024-01-01,1,2,20,0
          wbtc,2024-01-03,1,4,0,1
      - input: ref('int_balance_changes')
        format: csv
        rows: |
          token_address,day,address,is_active
          wbtc,2024-01-01,alice,1
          wbtc,2024-01-01,alice,1
          wbtc,2024-01-01,bob,1
          wbtc,2024-01-01,victim,0
          wbtc,2024-01-03,alice,1
    expect:
      format: csv
      rows: |
        day,transfers,volume,volume_usd,unpriced_transfers,active_addresses
        2024-01-01,3,3.5,30,1,2
        2024-01-02,0,0,0,0,0
        2024-01-03,1,4,,1,1
