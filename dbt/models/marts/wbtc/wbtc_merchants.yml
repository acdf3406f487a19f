models:
  - name: wbtc_merchants
    description: One row per address that is or was a WBTC merchant, with its totals in wbtc_requests.
    data_tests:
      - unique_together:
          arguments:
            columns: [merchant]
    columns:
      - name: merchant
        description: The address.
      - name: merchant_name
        description: Its label. Null if it has none.
      - name: is_active
        description: Whether Members lists it, by the newest read and the logs since.
      - name: mints
        description: Confirmed mint requests.
      - name: minted
        description: Their sum, in WBTC.
      - name: burns
        description: Burn requests, pending ones too, since the tokens are gone at once.
      - name: burned
        description: Their sum, in WBTC.
      - name: last_request_at
        description: When it last made a request, in UTC. Null if it has made none.
