models:
  - name: daily_holders
    description: One row per token and UTC day that its covered blocks touch.
    data_tests:
      - always:
          arguments:
            condition: holders >= 0
    columns:
      - name: token
        description: The token's symbol.
      - name: day
        description: The day, in UTC.
      - name: holders
        description: Addresses known to hold more than zero at the day's end. Null if no balance is known.
      - name: is_partial
        description: True if the known balances do not add up to the supply, so that holders is a lower bound.
      - name: is_partial_day
        description: True if a stretch of covered blocks starts or ends on the day, so that some of it may be missing.

unit_tests:
  - name: holders_carry_over_quiet_days_but_not_over_gaps
    model: daily_holders
    description: The first stretch's balances make up the supply, the second's fall short, and the third has none.
    given:
      - input: ref('int_token_days')
        format: csv
        rows: |
          token_address,day,stretch
          wbtc,2024-01-01,100
          wbtc,2024-01-02,100
          wbtc,2024-01-03,100
          wbtc,2024-02-01,500
          wbtc,2024-03-01,900
      - input: ref('int_holdings')
        format: csv
        rows: |
          token_address,stretch,address,opening_raw
          wbtc,100,0x0000000000000000000000000000000000000000,10
          wbtc,100,alice,10
          wbtc,100,bob,0
          wbtc,500,0x0000000000000000000000000000000000000000,10
          wbtc,500,bob,4
          wbtc,900,bob,
      - input: ref('int_holder_changes')
        format: csv
        rows: |
          token_address,stretch,day,holder_change
          wbtc,100,2024-01-02,1
    expect:
      format: csv
      rows: |
        day,holders,is_partial
        2024-01-01,1,false
        2024-01-02,2,false
        2024-01-03,2,false
        2024-02-01,1,true
        2024-03-01,,true
