models:
  - name: int_entity_flows
    description: One row per token, day, entity and bucket in which tokens entered or left the entity.

unit_tests:
  - name: moves_within_an_entity_are_no_flow
    model: int_entity_flows
    given:
      - input: ref('int_labelled_addresses')
        format: csv
        rows: |
          address,category,entity
          hot,exchange,Binance
          cold,exchange,Binance
          aave,lending,Aave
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
        entity,inflow,outflow,net_flow_usd
        Binance,5,2,30
        Aave,2,1,
