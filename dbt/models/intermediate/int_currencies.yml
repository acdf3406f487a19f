models:
  - name: int_currencies
    description: One row per token that is the project's, a built-in quote or in a pool with a project token.
    columns:
      - name: symbol
        description: For a token known only from a pool, its own symbol and the start of its address.
      - name: decimals
        description: Null if the token does not tell.
      - name: from_block
        description: 0, or for a token known only from a pool, the first block of that pool.
