models:
  - name: address_labels
    description: >
      One row per address that has a name. A built-in label or the project's own comes before a pool's name, and that
      before a merchant's.
    columns:
      - name: address
        description: The address.
      - name: name
        description: The entity. Addresses with one name and category count as one in entity_flows.
      - name: category
        description: Such as exchange, lending, bridge, merchant, pool or dex, or one of the project's own.
      - name: source
        description: Where the label comes from.
