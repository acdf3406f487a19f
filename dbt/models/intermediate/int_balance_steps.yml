models:
  - name: int_balance_steps
    description: One row per row of int_balance_changes, with the balance after it.
    columns:
      - name: balance_raw
        description: In the token's smallest unit. Null where the opening balance is unknown.
      - name: holder_change
        description: 1 if the address became a holder, -1 if it stopped being one, and otherwise 0.

unit_tests:
  - name: balances_run_on_from_each_stretchs_opening
    model: int_balance_steps
    description: Alice opens with 5 and in the next stretch with nothing. Bob's opening is unknown.
    given:
      - input: ref('int_balance_changes')
        format: csv
        rows: |
          stretch,address,block_number,change_raw
          100,alice,150,-5
          100,alice,1150,2
          100,alice,2150,1
          5000,alice,5150,4
          100,bob,150,5
          100,0x0000000000000000000000000000000000000000,1150,2
      - input: ref('int_opening_balances')
        format: csv
        rows: |
          stretch,address,is_unknown,balance_raw
          100,alice,0,5
          100,bob,1,0
    expect:
      format: csv
      rows: |
        address,block_number,balance_raw,holder_change
        alice,150,0,-1
        alice,1150,2,1
        alice,2150,3,0
        alice,5150,4,1
        bob,150,,0
        0x0000000000000000000000000000000000000000,1150,2,0
