models:
  - name: int_token_days
    description: One row per token and UTC day that a stretch of its transfers touches.
    columns:
      - name: stretch
        description: The last stretch that touches the day.
      - name: first_block
        description: The day's first covered block that has a log or a read. With none, last_block + 1.
      - name: last_block
        description: The last such block up to the day's end.
      - name: is_partial_day
        description: Whether a stretch starts or ends on the day.
      - name: has_all_trades
        description: Whether the token's trades are covered for the whole day.

unit_tests:
  - name: days_at_a_stretchs_ends_are_partial_and_quiet_days_are_kept
    model: int_token_days
    description: Nothing was logged on the 2nd, and blocks 351 to 369 are missing from the 4th. Trades end on the 3rd.
    given:
      - input: source('eth_raw', 'coverage')
        format: csv
        rows: |
          subject,token_address,first_block,last_block,is_covered
          transfers,wbtc,50,350,true
          transfers,wbtc,351,369,false
          transfers,wbtc,370,450,true
          trades,wbtc,50,250,true
      - input: ref('int_block_times')
        format: csv
        rows: |
          day,block_number,last_block
          2024-01-01,10,90
          2024-01-03,210,290
          2024-01-04,310,390
          2024-01-05,410,450
      - input: ref('stg_tokens')
        format: csv
        rows: |
          token_address,symbol
          wbtc,WBTC
    expect:
      format: csv
      rows: |
        day,stretch,first_block,last_block,is_partial_day,has_all_trades
        2024-01-01,50,50,90,true,false
        2024-01-02,50,91,90,false,true
        2024-01-03,50,210,290,false,false
        2024-01-04,370,310,390,true,false
        2024-01-05,370,410,450,true,false
