models:
  - name: stg_pools
    description: One row per finding of a pool that holds a project token. A pool can be found more than once.
    columns:
      - name: pool
        description: The pool's address, or in V4 its 32-byte id.
      - name: first_block
        description: The block from which this finding vouches for the pool.
      - name: fee_ppm
        description: In millionths. Null where the fee is dynamic.
