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
