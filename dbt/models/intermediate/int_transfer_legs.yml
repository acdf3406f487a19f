models:
  - name: int_transfer_legs
    description: Two rows per covered transfer, one for the sender and one for the receiver.
    columns:
      - name: change_raw
        description: What the transfer did to the address's balance. The zero address stands for the supply.

unit_tests:
  - name: trap_7_only_the_zero_address_moves_the_supply
    model: int_transfer_legs
    given:
      - input: ref('raw_ethereum_logs')
        format: csv
        rows: |
          block_number,token_address,from_address,to_address,amount_raw
          1,wbtc,0x0000000000000000000000000000000000000000,alice,9
          2,wbtc,alice,dead,4
          3,wbtc,alice,0x0000000000000000000000000000000000000000,2
          4,wbtc,alice,uncovered,1
      - input: ref('int_transfer_stretches')
        format: csv
        rows: |
          token_address,from_block,stretch
          wbtc,1,1
          wbtc,4,
    expect:
      format: csv
      rows: |
        block_number,address,change_raw
        1,0x0000000000000000000000000000000000000000,9
        1,alice,9
        2,alice,-4
        2,dead,4
        3,alice,-2
        3,0x0000000000000000000000000000000000000000,-2
