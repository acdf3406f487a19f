models:
  - name: token_transfers
    description: >
      One row per row of raw_ethereum_logs, with its kind and value. It is a view, so bound a query by block_number.
    columns:
      - name: block_number
        description: The block.
      - name: log_index
        description: Position of the Transfer log in its block.
      - name: block_timestamp
        description: Time of the block, in UTC.
      - name: transaction_hash
        description: The transaction.
      - name: token
        description: The token's symbol.
      - name: token_address
        description: The token's contract.
      - name: from_address
        description: The sender.
      - name: to_address
        description: The receiver.
      - name: kind
        description: >
          One of transfer, mint, burn and burn_deposit, which is a merchant's leg to WBTC's Controller. A transfer of
          zero is always a transfer.
      - name: amount
        description: In whole tokens, exact. Null where it would overflow.
      - name: amount_raw
        description: In the token's smallest unit.
      - name: price_usd
        description: Dollars per token in that block. Null if unknown.
      - name: price_source
        description: One of feed, par (a dollar token taken at 1) and market. Null if there is no price.
      - name: price_updated_at
        description: >
          When the oldest feed behind the price was updated, or its last trade made, in UTC. Null at par or with no
          price.
      - name: amount_usd
        description: In dollars, at that block's price. Null if the price or the amount is unknown.
      - name: stretch
        description: The first block of the unbroken covered range that holds the transfer. Null outside any.

unit_tests:
  - name: trap_2_6_7_a_transfers_kind
    model: token_transfers
    description: >
      Only the leg that is burned is a deposit. Tokens sent to the Controller otherwise, or to a dead address, stay in
      supply.
    given:
      - input: ref('raw_ethereum_logs')
        format: csv
        rows: |
          block_number,transaction_hash,token_address,from_address,to_address,amount,amount_raw
          1,minting,wbtc,0x0000000000000000000000000000000000000000,merchant,5,500000000
          2,burning,wbtc,merchant,controller,2,200000000
          2,burning,wbtc,controller,0x0000000000000000000000000000000000000000,2,200000000
          3,mistake,wbtc,merchant,controller,2,200000000
          4,forging,wbtc,0x0000000000000000000000000000000000000000,mallory,0,0
          5,losing,wbtc,merchant,0x000000000000000000000000000000000000dead,1,100000000
      - input: ref('token_mints_and_burns')
        format: csv
        rows: |
          transaction_hash,token_address,from_address,amount_raw
          burning,wbtc,controller,200000000
      - input: source('eth_raw', 'contracts')
        format: csv
        rows: |
          address,role
          controller,wbtc_controller
      - input: ref('stg_tokens')
        format: csv
        rows: |
          token_address
          wbtc
      - input: ref('token_prices')
        format: csv
        rows: |
          token_address,from_block,price_usd
          wbtc,2,60000
          wbtc,3,50000
          wbtc,5,
      - input: ref('int_transfer_stretches')
        format: csv
        rows: |
          token_address,from_block,stretch
          wbtc,1,1
          wbtc,5,
    expect:
      format: csv
      rows: |
        block_number,kind,amount_usd,stretch
        1,mint,,1
        2,burn_deposit,120000,1
        2,burn,120000,1
        3,transfer,100000,1
        4,transfer,0,1
        5,transfer,,
