models:
  - name: daily_supply
    description: One row per token and UTC day that its covered blocks touch.
    columns:
      - name: token
        description: The token's symbol.
      - name: day
        description: The day, in UTC.
      - name: minted
        description: Sent by the zero address in the day's covered blocks, in whole tokens. Null if it would overflow.
      - name: burned
        description: Sent to the zero address in the same blocks, in whole tokens. Null if it would overflow.
      - name: supply_raw
        description: The supply at last_block, in the token's smallest unit. Null if unknown.
      - name: supply
        description: The same in whole tokens. Null if unknown, or if it would overflow.
      - name: price_usd
        description: Dollars per token at last_block. Null if unknown.
      - name: is_partial_day
        description: True if a stretch of covered blocks starts or ends on the day, so that some of it may be missing.
      - name: last_block
        description: The last covered block with a log or a read, up to the day's end.

unit_tests:
  - name: supply_runs_from_its_opening_and_is_null_where_unknown
    model: daily_supply
    given:
      - input: ref('int_token_days')
        format: csv
        rows: |
          token_address,day,stretch,last_block
          wbtc,2024-01-01,100,199
          wbtc,2024-01-02,100,299
          wbtc,2024-01-03,100,399
          wbtc,2024-02-01,900,999
      - input: ref('int_holdings')
        format: csv
        rows: |
          token_address,stretch,address,opening_raw,closing_raw,follows_transfers
          wbtc,100,0x0000000000000000000000000000000000000000,1000,1300,true
      - input: ref('int_running_balances')
        format: csv
        rows: |
          token_address,stretch,address,block_number,balance_raw
          wbtc,100,0x0000000000000000000000000000000000000000,250,1300
      - input: ref('token_mints_and_burns')
        format: csv
        rows: |
          token_address,block_number,block_timestamp,kind,amount
          wbtc,50,2024-01-01,mint,9
          wbtc,240,2024-01-02,mint,5
          wbtc,250,2024-01-02,burn,2
      - input: ref('int_transfer_stretches')
        format: csv
        rows: |
          token_address,from_block,stretch
          wbtc,100,100
      - input: ref('stg_tokens')
        format: csv
        rows: |
          token_address,decimals
          wbtc,2
      - input: ref('token_prices')
        format: csv
        rows: |
          token_address,from_block,price_usd
          wbtc,299,60000
          wbtc,400,
    expect:
      format: csv
      rows: |
        day,minted,burned,supply,price_usd
        2024-01-01,0,0,10,
        2024-01-02,5,2,13,60000
        2024-01-03,0,0,13,60000
        2024-02-01,0,0,,
