models:
  - name: int_balance_steps
    description: One row per row of int_balance_changes, with the account's running total.
    columns:
      - name: total_change_raw
        description: The net change since the stretch began, in the token's smallest unit.
      - name: first_moved_block
        description: The block_number of the account's first row.

unit_tests:
  - name: totals_start_anew_in_each_stretch
    model: int_balance_steps
    given:
      - input: ref('int_balance_changes')
        format: csv
        rows: |
          stretch,address,block_number,change_raw
          100,alice,150,-5
          100,alice,1150,2
          5000,alice,5150,4
          100,bob,1150,5
    expect:
      format: csv
      rows: |
        address,block_number,total_change_raw,first_moved_block
        alice,150,-5,150
        alice,1150,-3,150
        alice,5150,4,5150
        bob,1150,5,1150
