models:
  - name: int_state_reads
    description: One row per read of a feed or of WBTC's contracts. They are few among the balances, so they are set apart.
