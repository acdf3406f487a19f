models:
  - name: int_transfer_stretches
    description: One row per token and block at which a stretch of its transfers starts, or which follows one's end.
    columns:
      - name: stretch
        description: The stretch's first block. Null after its end.
