models:
  - name: int_labelled_addresses
    description: One row per labelled address that has moved a project token.
    columns:
      - name: from_block
        description: A block in the bucket of its first transfer, so that a new label rebuilds nothing before that.
