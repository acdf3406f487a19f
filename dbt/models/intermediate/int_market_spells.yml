models:
  - name: int_market_spells
    description: >
      One row per market and run of trading blocks, within a bucket, that ended with a price gap open. A closed row
      marks the block that ended such a run, or a bucket's first trading block.
    columns:
      - name: block_number
        description: The first block of the run.
      - name: widest_bps
        description: How far the best bid was above the best ask at most, after fees, in basis points.
      - name: widest_pools
        description: The pool to buy in and the pool to sell in, at that point.
