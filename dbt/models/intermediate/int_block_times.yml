models:
  - name: int_block_times
    description: One row per day and bucket with a log, a transfer or a contract read.
    columns:
      - name: block_number
        description: The first block of these that has one.
