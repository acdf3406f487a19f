models:
  - name: stg_tokens
    description: One row per token of the project.
    columns:
      - name: token_address
        description: The token's contract.
        data_tests: [unique]
      - name: symbol
        description: The name that the marts use for the token.
        data_tests: [unique]
      - name: decimals
        description: Digits after the point in a whole token.
