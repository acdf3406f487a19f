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
