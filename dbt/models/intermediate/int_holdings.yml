models:
  - name: int_holdings
    description: >
      One row per token, stretch and address that moved or was read in it. The zero address's row holds the supply.
    columns:
      - name: stretch
        description: The first block of an unbroken range of covered blocks.
      - name: block_number
        description: The last block in which the address moved or was read.
      - name: first_moved_block
        description: A block in the bucket of the address's first transfer. Null if it had none.
      - name: opening_raw
        description: The balance just before the stretch. Null if unknown.
      - name: closing_raw
        description: The balance at the stretch's last block. Null if unknown.
      - name: follows_transfers
        description: False if reconciliation saw balances move without transfers, as a rebasing token's do.

unit_tests:
  - name: balances_follow_from_closing_reads
    model: int_holdings
    description: >
      The node had no state from block 200 on. Alice was read at 199 and has since sent 3, Bob was never read, and Carol
      never moved.
    given:
      - input: ref('int_balance_stretches')
        format: csv
        rows: |
          token_address,stretch,opens_at_zero,follows_transfers,first_unread_block,last_unread_block
          wbtc,100,0,1,200,299
      - input: ref('int_balance_reads')
        format: csv
        rows: |
          block_number,token_address,stretch,address,balance_raw
          149,wbtc,100,alice,6
          199,wbtc,100,alice,10
          199,wbtc,100,carol,7
      - input: ref('int_balance_steps')
        format: csv
        rows: |
          block_number,token_address,stretch,address,total_change_raw
          199,wbtc,100,alice,4
          250,wbtc,100,alice,1
          250,wbtc,100,bob,3
      - input: ref('int_transfer_legs')
        format: csv
        rows: |
          block_number,token_address,stretch,address,change_raw
          199,wbtc,100,alice,4
          250,wbtc,100,alice,-3
          250,wbtc,100,bob,3
    expect:
      format: csv
      rows: |
        address,opening_raw,closing_raw
        alice,6,7
        bob,,
        carol,7,7

  - name: balances_open_at_zero_at_the_origin_and_a_rebasing_token_has_only_its_last_reads
    model: int_holdings
    given:
      - input: ref('int_balance_stretches')
        format: csv
        rows: |
          token_address,stretch,opens_at_zero,follows_transfers,only_known_block
          wbtc,100,1,1,
          steth,100,0,0,299
      - input: ref('int_balance_reads')
        format: csv
        rows: |
          block_number,token_address,stretch,address,balance_raw
          299,steth,100,alice,11
          199,steth,100,bob,20
      - input: ref('int_balance_steps')
        format: csv
        rows: |
          block_number,token_address,stretch,address,total_change_raw
          150,wbtc,100,alice,5
          150,steth,100,alice,5
      - input: ref('int_transfer_legs')
        rows: []
    expect:
      format: csv
      rows: |
        token_address,address,opening_raw,closing_raw,follows_transfers
        wbtc,alice,0,5,true
        steth,alice,,11,false
        steth,bob,,,false
