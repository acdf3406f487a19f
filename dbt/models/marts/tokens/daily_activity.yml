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
