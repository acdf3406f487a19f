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
