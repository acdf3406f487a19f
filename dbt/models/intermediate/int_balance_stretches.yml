models:
  - name: int_balance_stretches
    description: One row per token and stretch, with how its balances can be known.
    columns:
      - name: opens_at_zero
        description: Whether the stretch starts at the token's deployment.
      - name: follows_transfers
        description: False if reconciliation saw balances move without transfers, as a rebasing token's do.
      - name: only_known_block
        description: In that case the stretch's last block, since no earlier read can be carried to it.
      - name: first_unread_block
        description: With last_unread_block, spans the blocks after which no balances were read. Null if there are none.

unit_tests:
  - name: a_stretch_may_open_at_zero_or_not_follow_its_transfers
    model: int_balance_stretches
    given:
      - input: source('eth_raw', 'coverage')
        format: csv
        rows: |
          subject,token_address,first_block,last_block,is_covered
          transfers,wbtc,100,299,true
          origin,wbtc,100,299,true
          transfers,steth,100,299,true
          transfers,steth,500,599,true
          unexplained,steth,200,249,true
          balances,steth,550,599,false
    expect:
      format: csv
      rows: |
        token_address,stretch,opens_at_zero,follows_transfers,only_known_block,first_unread_block
        wbtc,100,1,1,,
        steth,100,0,0,299,
        steth,500,0,1,,550
