models:
  - name: int_running_balances
    description: One row per row of int_balance_steps, with the balance after it.
    columns:
      - name: balance_raw
        description: In the token's smallest unit. Null where the opening balance is unknown.

unit_tests:
  - name: balances_run_on_from_each_stretchs_opening
    model: int_running_balances
    description: Alice opens with 5 and in the next stretch with nothing. Bob's opening is unknown.
    given:
      - input: ref('int_balance_steps')
        format: csv
        rows: |
          stretch,address,block_number,total_change_raw
          100,alice,150,-3
          5000,alice,5150,4
          100,bob,150,5
      - input: ref('int_opening_balances')
        format: csv
        rows: |
          stretch,address,is_unknown,balance_raw
          100,alice,0,5
          100,bob,1,0
    expect:
      format: csv
      rows: |
        address,block_number,balance_raw
        alice,150,2
        alice,5150,4
        bob,150,
