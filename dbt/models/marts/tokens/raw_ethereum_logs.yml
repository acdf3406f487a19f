models:
  - name: raw_ethereum_logs
    description: >
      One row per ERC-20 transfer of a project token, whether it was extracted as a log or as a transfer.
      Mints come from the zero address and burns go to it. Transfers of zero are kept.
    data_tests:
      - unique_together:
          arguments:
            columns: [block_number, log_index]
    columns:
      - name: block_number
        description: The block.
      - name: log_index
        description: Position of the Transfer log in its block.
      - name: token
        description: The token's symbol.
      - name: from_address
        description: The sender.
      - name: to_address
        description: The receiver.
      - name: amount
        description: In whole tokens, exact. Null where it would overflow a decimal of 76 digits.
      - name: amount_raw
        description: In the token's smallest unit, exact up to 2^256 - 1.
      - name: token_address
        description: The token's contract.
      - name: transaction_hash
        description: The transaction.
      - name: block_timestamp
        description: Time of the block, in UTC.

unit_tests:
  - name: trap_1_and_10_only_the_tokens_own_transfer_counts
    model: raw_ethereum_logs
    description: >
      A mint's Mint log, a pool share's Transfer, an ERC-721 Transfer and the second dataset's copy add no row.
    given:
      - input: ref('stg_tokens')
        format: csv
        rows: |
          token_address,symbol,decimals
          wbtc,WBTC,8
      - input: ref('stg_logs')
        format: csv
        rows: |
          {% set transfer = '0xddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef' -%}
          {% set mint = '0x0f6798a560793a54c3bcfe86a93cde1e73087d944c0ea20544137d4121396885' -%}
          {% set word = '0x%064x' -%}
          log_index,contract_address,topic0,topic1,topic2,topic3,data,n_data_bytes
          0,wbtc,{{ mint }},{{ word % 10 }},,,{{ word % 150000001 }},32
          1,wbtc,{{ transfer }},{{ word % 0 }},{{ word % 10 }},,{{ word % 150000001 }},32
          2,pair,{{ transfer }},{{ word % 0 }},{{ word % 10 }},,{{ word % 7 }},32
          3,wbtc,{{ transfer }},{{ word % 0 }},{{ word % 10 }},{{ word % 7 }},0x,0
          4,wbtc,{{ transfer }},{{ word % 10 }},{{ word % 0 }},,{{ word % (2 ** 256 - 1) }},32
      - input: ref('stg_erc20_transfers')
        format: csv
        rows: |
          log_index,token_address,from_address,to_address,amount_raw
          1,wbtc,0x0000000000000000000000000000000000000000,0x000000000000000000000000000000000000000a,150000001
    expect:
      format: csv
      rows: |
        log_index,to_address,amount,amount_raw
        1,0x000000000000000000000000000000000000000a,1.50000001,150000001
        4,0x0000000000000000000000000000000000000000,,{{ 2 ** 256 - 1 }}
