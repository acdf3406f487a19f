models:
  - name: dex_arbitrages
    description: >
      One row per cycle of swaps, within a transaction, that passes through a project token and returns to the token
      that it began with.
    data_tests:
      - unique_together:
          arguments:
            columns: [block_number, log_index]
    columns:
      - name: block_number
        description: The block.
      - name: log_index
        description: Position in its block of the cycle's earliest Swap log.
      - name: block_timestamp
        description: Time of the block, in UTC.
      - name: transaction_hash
        description: The transaction.
      - name: token
        description: The symbol of the first project token that the cycle buys.
      - name: tx_from
        description: The transaction's signer.
      - name: tx_to
        description: The contract that it called. Null if it created one.
      - name: legs
        description: Swaps in the cycle.
      - name: pools
        description: Their pools, in the order in which the tokens flow.
      - name: route
        description: >
          The tokens in that order, such as WETH > WBTC > WETH. An unfamiliar token shows as the start of its address.
      - name: profit_token_address
        description: The token that the cycle starts and ends with. Ether counts as WETH.
      - name: profit_token_symbol
        description: Its symbol. Null if unknown.
      - name: profit_amount_raw
        description: The last output less the first input, before gas, in the token's smallest unit. It can be negative.
      - name: profit_amount
        description: The same in whole tokens. Null if the decimals are unknown, or if it would overflow.
      - name: profit_usd
        description: The same in dollars. Null if the amount or the price is unknown.
      - name: gas_usd
        description: >
          What the whole transaction paid for gas, in dollars, repeated on each of its cycles. Null if ether has no
          price.
