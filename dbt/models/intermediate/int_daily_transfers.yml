models:
  - name: int_daily_transfers
    description: One row per token, day and bucket with a covered transfer of more than zero.
    columns:
      - name: transfer_count
        description: Ordinary transfers, which leaves out mints, burns and deposits for burning.
      - name: priced_usd
        description: The value of the ordinary transfers that have a price.

unit_tests:
  - name: trap_2_and_6_volume_leaves_out_deposits_and_zeros
    model: int_daily_transfers
    given:
      - input: ref('token_transfers')
        format: csv
        rows: |
          block_number,block_timestamp,stretch,kind,amount,amount_raw,amount_usd
          1,2024-01-01,1,mint,5,500000000,50
          2,2024-01-01,1,burn_deposit,2,200000000,20
          2,2024-01-01,1,burn,2,200000000,20
          3,2024-01-01,1,transfer,0,0,0
          4,2024-01-01,1,transfer,1,100000000,10
          5,2024-01-01,1,transfer,3,300000000,
          9,2024-01-01,,transfer,7,700000000,70
    expect:
      format: csv
      rows: |
        day,transfer_count,volume,priced_usd,unpriced_count,minted,burned
        2024-01-01,2,4,10,1,5,2
