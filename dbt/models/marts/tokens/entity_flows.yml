models:
  - name: entity_flows
    description: >
      One row per token, UTC day and labelled entity that tokens entered or left. Moves between an entity's own
      addresses are left out.
    data_tests:
      - unique_together:
          arguments:
            columns: [token, day, category, entity]
    columns:
      - name: token
        description: The token's symbol.
      - name: day
        description: The day, in UTC.
      - name: category
        description: The entity's category in address_labels.
      - name: entity
        description: Its name there.
      - name: inflow
        description: What it received, mints included, in whole tokens. Null if it would overflow.
      - name: outflow
        description: What it sent, in whole tokens. Null if it would overflow.
      - name: net_flow
        description: Inflow less outflow, in whole tokens. Null if either is.
      - name: net_flow_usd
        description: The same in dollars, each transfer at its own price. Null if any has none.
      - name: is_partial_day
        description: True if a stretch of covered blocks starts or ends on the day, so that some of it may be missing.

unit_tests:
  - name: a_days_flow_adds_up_its_buckets
    model: entity_flows
    given:
      - input: ref('int_entity_flows')
        format: csv
        rows: |
          token_address,entity,inflow,outflow,net_flow_usd
          wbtc,Binance,5,2,30
          wbtc,Binance,0,4,-40
          wbtc,Aave,1,0,10
          wbtc,Aave,1,0,
      - input: ref('int_token_days')
        format: csv
        rows: |
          token,token_address
          WBTC,wbtc
    expect:
      format: csv
      rows: |
        entity,inflow,outflow,net_flow,net_flow_usd
        Binance,5,6,-1,-10
        Aave,2,0,2,
