models:
  - name: int_contract_logs
    description: >
      One row per log of WBTC's Controller, Members or Factory, or that tells of an answer, a pause or a new owner.
