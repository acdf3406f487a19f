models:
  - name: wbtc_admin_events
    description: One row per loaded log in which a WBTC contract pauses, unpauses or changes who has a role.
    data_tests:
      - unique_together:
          arguments:
            columns: [block_number, log_index]
    columns:
      - name: block_number
        description: The block.
      - name: log_index
        description: Position of the log in its block.
      - name: block_timestamp
        description: Time of the block, in UTC.
      - name: transaction_hash
        description: The transaction.
      - name: contract
        description: One of token, controller, members and factory.
      - name: event
        description: The event's name. A pause is Pause on the token and Paused on the Controller.
      - name: subject
        description: The address that gains or loses the role. Null for a pause or its end.
