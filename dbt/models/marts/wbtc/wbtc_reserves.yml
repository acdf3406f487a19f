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

unit_tests:
  - name: trap_3_reserves_run_ahead_after_a_burn_and_missing_is_not_zero
    model: wbtc_reserves
    given:
      - input: ref('daily_supply')
        format: csv
        rows: |
          token,day,supply,last_block
          WBTC,2024-01-01,100,99
          WBTC,2024-01-02,100,199
          WBTC,2024-01-03,80,299
          DAI,2024-01-03,5,299
      - input: ref('feed_answers')
        format: csv
        rows: |
          feed,from_block,answer
          WBTC reserves,150,100
          WBTC reserves,300,80
          WBTC/BTC,299,0.98
    expect:
      format: csv
      rows: |
        day,reserves,reserve_ratio,peg
        2024-01-01,,,
        2024-01-02,100,1,
        2024-01-03,100,1.25,0.98
