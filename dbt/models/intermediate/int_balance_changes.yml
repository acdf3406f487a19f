models:
  - name: int_balance_changes
    description: One row per token, stretch, address, day and bucket in which the address was party to a transfer.
    columns:
      - name: block_number
        description: The last block with such a transfer.
      - name: change_raw
        description: The net change, in the token's smallest unit. The zero address stands for the supply.
      - name: is_active
        description: Whether the address sent or received more than zero. False for the zero address.

unit_tests:
  - name: trap_6_a_transfer_of_zero_makes_nobody_active
    model: int_balance_changes
    description: Alice is active although her day nets to zero.
    given:
      - input: ref('int_transfer_legs')
        format: csv
        rows: |
          block_number,address,change_raw
          1,alice,5
          2,alice,-5
          3,victim,0
          1,0x0000000000000000000000000000000000000000,5
    expect:
      format: csv
      rows: |
        address,block_number,change_raw,is_active
        alice,2,0,1
        victim,3,0,0
        0x0000000000000000000000000000000000000000,1,5,0
