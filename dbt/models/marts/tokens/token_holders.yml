models:
  - name: token_holders
    description: One row per token with covered blocks, on the balances in token_balances.
    data_tests:
      - unique_together:
          arguments:
            columns: [token]
    columns:
      - name: token
        description: The token's symbol.
      - name: token_address
        description: The token's contract.
      - name: as_of_block
        description: The token's newest covered block.
      - name: holders
        description: Addresses known to hold more than zero.
      - name: unknown_balances
        description: Addresses that were seen, and whose balance is unknown.
      - name: supply
        description: In whole tokens. Null if unknown, or if it would overflow.
      - name: known_share
        description: >
          The share of the supply that the known balances make up, from 0 to 1. Null if the supply is unknown or zero.
      - name: top_10_share
        description: The share of the ten largest known balances. Null as for known_share.
      - name: top_100_share
        description: The share of the hundred largest. Null as for known_share.
      - name: hhi
        description: The sum of the known balances' squared shares, from 0 to 1. Null as for known_share.
      - name: is_partial
        description: True if the known balances do not add up to the supply, so that counts and shares are lower bounds.

unit_tests:
  - name: trap_9_holders_are_whole_only_if_balances_equal_the_supply
    model: token_holders
    given:
      - input: source('eth_raw', 'coverage')
        format: csv
        rows: |
          subject,token_address,first_block,last_block,is_covered
          transfers,wbtc,0,99,true
          transfers,dai,0,99,true
          transfers,usdc,0,99,true
      - input: ref('stg_tokens')
        format: csv
        rows: |
          token_address,symbol,decimals
          wbtc,WBTC,2
          dai,DAI,2
          usdc,USDC,2
      - input: ref('int_holdings')
        format: csv
        rows: |
          token_address,address,closing_raw
          wbtc,0x0000000000000000000000000000000000000000,200
          wbtc,whale,100
          {% for n in range(10) -%}
          wbtc,holder{{ n }},10
          {% endfor -%}
          wbtc,emptied,0
          dai,0x0000000000000000000000000000000000000000,100
          dai,alice,99
          usdc,alice,
    expect:
      format: csv
      rows: |
        token,holders,unknown_balances,supply,known_share,top_10_share,top_100_share,hhi,is_partial
        WBTC,11,0,2,1,0.95,1,0.275,false
        DAI,1,0,1,0.99,0.99,0.99,0.9801,true
        USDC,0,1,,,,,,true
