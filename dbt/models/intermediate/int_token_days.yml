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
