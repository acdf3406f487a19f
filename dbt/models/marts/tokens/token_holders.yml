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
