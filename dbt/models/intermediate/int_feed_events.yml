models:
  - name: int_feed_events
    description: One row per AnswerUpdated log of the aggregator that was then behind a feed's proxy.
    columns:
      - name: round_id
        description: The proxy's id for the round, which is the phase above the aggregator's own 64 bits.
      - name: is_confirmed
        description: False if the proxy changed phase between the reads on either side of the log.
