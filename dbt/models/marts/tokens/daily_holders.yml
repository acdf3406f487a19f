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
