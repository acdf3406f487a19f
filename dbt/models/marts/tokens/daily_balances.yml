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
