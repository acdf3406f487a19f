models:
  - name: token_balances
    description: >
      One row per token and address whose balance is above zero or unknown, at the token's newest covered block. An
      address that the loaded blocks and the labels do not name has no row.
    data_tests:
      - unique_together:
          arguments:
            columns: [token, address]
          config:
            tags: [slow]
    columns:
      - name: token
        description: The token's symbol.
      - name: address
        description: The holder.
      - name: balance
        description: In whole tokens. Null if unknown, or if it would overflow.
      - name: balance_raw
        description: In the token's smallest unit. Null if unknown.
      - name: token_address
        description: The token's contract.
      - name: as_of_block
        description: The token's newest covered block.

unit_tests:
  - name: balances_are_the_newest_stretchs_and_unknown_is_not_zero
    model: token_balances
    given:
      - input: source('eth_raw', 'coverage')
        format: csv
        rows: |
          subject,token_address,first_block,last_block,is_covered
          transfers,wbtc,100,199,true
          transfers,wbtc,500,599,true
          transfers,wbtc,600,699,false
      - input: ref('stg_tokens')
        format: csv
        rows: |
          token_address,symbol,decimals
          wbtc,WBTC,8
      - input: ref('int_holdings')
        format: csv
        rows: |
          token_address,stretch,address,closing_raw
          wbtc,100,alice,900000000
          wbtc,500,alice,150000000
          wbtc,500,bob,0
          wbtc,500,carol,
          wbtc,500,0x0000000000000000000000000000000000000000,900000000
    expect:
      format: csv
      rows: |
        address,balance,as_of_block
        alice,1.5,599
        carol,,599
