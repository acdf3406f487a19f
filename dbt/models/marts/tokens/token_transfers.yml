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
