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
      - name: last_block
        description: The last covered block with a log or a read, up to the day's end.

unit_tests:
  - name: moves_within_an_entity_are_no_flow
    model: entity_flows
    given:
      - input: ref('int_labelled_addresses')
        format: csv
        rows: |
          address,category,entity
          hot,exchange,Binance
          cold,exchange,Binance
          aave,lending,Aave
      - input: ref('int_token_days')
        format: csv
        rows: |
          day
          2024-01-01
      - input: ref('token_transfers')
        format: csv
        rows: |
          block_timestamp,stretch,from_address,to_address,amount,amount_raw,amount_usd
          2024-01-01,0,alice,hot,5,5,50
          2024-01-01,0,hot,cold,4,4,40
          2024-01-01,0,cold,aave,2,2,20
          2024-01-01,0,aave,alice,1,1,
          2024-01-01,0,alice,bob,9,9,90
    expect:
      format: csv
      rows: |
        entity,inflow,outflow,net_flow,net_flow_usd
        Binance,5,2,3,30
        Aave,2,1,1,
