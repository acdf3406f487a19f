models:
  - name: int_wbtc_request_events
    description: One row per log of WBTC's Factory that opens or settles a request.
    columns:
      - name: status
        description: The request's status after the log.
      - name: amount_raw
        description: In satoshis. Null on a cancellation, which gives no details.
      - name: requested_at
        description: When the request was made, also on the log that settles it.
