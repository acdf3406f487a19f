models:
  - name: wbtc_reserves
    description: One row per UTC day that WBTC's covered blocks touch, as of last_block.
    data_tests:
      - unique_together:
          arguments:
            columns: [day]
    columns:
      - name: day
        description: The day, in UTC.
      - name: supply
        description: WBTC on this chain. Null if unknown.
      - name: reserves
        description: BTC in custody, by Chainlink's proof of reserve. Null if unknown.
      - name: reserve_ratio
        description: Reserves divided by supply. Null if either is unknown or the supply is zero.
      - name: reserves_updated_at
        description: When the feed gave that answer, in UTC. Null if unknown.
      - name: peg
        description: BTC per WBTC, by Chainlink's feed. Null if unknown.
      - name: peg_updated_at
        description: When that feed gave its answer, in UTC. Null if unknown.
      - name: is_partial_day
        description: True if a stretch of covered blocks starts or ends on the day, so that some of it may be missing.
      - name: last_block
        description: The last covered block with a log or a read, up to the day's end.
