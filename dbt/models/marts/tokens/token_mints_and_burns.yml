models:
  - name: token_mints_and_burns
    description: One row per transfer of more than zero from or to the zero address.
    data_tests:
      - unique_together:
          arguments:
            columns: [block_number, log_index]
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
      - name: kind
        description: Either mint or burn.
      - name: address
        description: Who received or gave up the tokens. For a WBTC burn, the merchant who asked for it.
      - name: from_address
        description: The Transfer's sender. For a WBTC burn, the Controller.
      - name: amount
        description: In whole tokens, exact. Null where it would overflow.
      - name: amount_raw
        description: In the token's smallest unit.
      - name: amount_usd
        description: In dollars, at that block's price. Null if the price or the amount is unknown.
      - name: nonce
        description: The number of the request in wbtc_requests. Null if the transaction logged none.
      - name: btc_txid
        description: The Bitcoin transaction that a WBTC mint names, as free text. Otherwise null.

unit_tests:
  - name: trap_1_2_3_6_a_mint_or_burn_counts_once_when_tokens_move
    model: token_mints_and_burns
    description: >
      The burn is the merchant's and not the Controller's, its later confirmation adds nothing, and a mint of zero is
      forged.
    given:
      - input: ref('raw_ethereum_logs')
        format: csv
        rows: |
          block_number,log_index,transaction_hash,token,token_address,from_address,to_address,amount,amount_raw
          10,1,minting,WBTC,wbtc,0x0000000000000000000000000000000000000000,merchant,5,500000000
          20,0,burning,WBTC,wbtc,merchant,controller,2,200000000
          20,2,burning,WBTC,wbtc,controller,0x0000000000000000000000000000000000000000,2,200000000
          25,0,forging,WBTC,wbtc,0x0000000000000000000000000000000000000000,mallory,0,0
          26,0,other,DAI,dai,alice,0x0000000000000000000000000000000000000000,1,1000000000000000000
      - input: ref('int_wbtc_request_events')
        format: csv
        rows: |
          block_number,log_index,transaction_hash,kind,status,nonce,merchant,amount_raw,btc_txid
          9,0,asking,mint,pending,7,merchant,500000000,ab
          10,2,minting,mint,confirmed,7,merchant,500000000,ab
          20,3,burning,burn,pending,3,merchant,200000000,
          30,0,confirming,burn,confirmed,3,merchant,200000000,cd
      - input: ref('token_prices')
        format: csv
        rows: |
          token_address,from_block,price_usd
          wbtc,15,60000
    expect:
      format: csv
      rows: |
        block_number,kind,address,amount,amount_usd,nonce,btc_txid
        10,mint,merchant,5,,7,ab
        20,burn,merchant,2,120000,3,
        26,burn,alice,1,,,
