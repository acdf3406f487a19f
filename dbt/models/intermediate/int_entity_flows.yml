models:
  - name: int_entity_flows
    description: One row per token, day, entity and bucket in which tokens entered or left the entity.
