models:
  - name: int_daily_transfers
    description: One row per token, day and bucket with a covered transfer of more than zero.
    columns:
      - name: transfer_count
        description: Ordinary transfers, which leaves out mints, burns and deposits for burning.
      - name: priced_usd
        description: The value of the ordinary transfers that have a price.
