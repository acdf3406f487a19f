models:
  - name: int_holder_changes
    description: One row per token, stretch, day and bucket in which an address began or ceased to hold the token.
