models:
  - name: int_holder_changes
    description: One row per token, stretch, day and bucket in which a known balance moved.
    columns:
      - name: holder_change
        description: Addresses that began to hold the token, less those that ceased to.

unit_tests:
  - name: a_holder_comes_and_goes_with_a_balance_of_zero
    model: int_holder_changes
    given:
      - input: ref('int_running_balances')
        format: csv
        rows: |
          day,address,change_raw,balance_raw
          2024-01-01,alice,5,5
          2024-01-01,bob,1,3
          2024-01-01,unknown,4,
          2024-01-01,forged,0,0
          2024-01-01,0x{{ '0' * 40 }},5,5
          2024-01-02,alice,-5,0
    expect:
      format: csv
      rows: |
        day,holder_change
        2024-01-01,1
        2024-01-02,-1
