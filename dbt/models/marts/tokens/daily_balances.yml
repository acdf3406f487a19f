models:
  - name: daily_balances
    description: One row per token, address and UTC day on which the address was party to a covered transfer.
    columns:
      - name: token
        description: The token's symbol.
      - name: address
        description: The holder.
      - name: day
        description: The day, in UTC.
      - name: balance
        description: After the day's last covered transfer, in whole tokens. Null if unknown, or if it would overflow.
      - name: balance_raw
        description: The same in the token's smallest unit. Null if unknown.

unit_tests:
  - name: a_days_last_balance_counts_even_if_unknown
    model: daily_balances
    given:
      - input: ref('int_running_balances')
        format: csv
        rows: |
          token_address,address,day,block_number,balance_raw
          wbtc,alice,2024-01-01,999,100000000
          wbtc,alice,2024-01-01,1001,250000000
          wbtc,bob,2024-01-01,999,100000000
          wbtc,bob,2024-01-01,1500,
          wbtc,0x0000000000000000000000000000000000000000,2024-01-01,999,900000000
      - input: ref('stg_tokens')
        format: csv
        rows: |
          token_address,symbol,decimals
          wbtc,WBTC,8
    expect:
      format: csv
      rows: |
        address,balance
        alice,2.5
        bob,
