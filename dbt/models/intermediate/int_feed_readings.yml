models:
  - name: int_feed_readings
    description: One row per round that was read from a feed's proxy, and block of the read.
    columns:
      - name: is_latest
        description: Whether the round was the proxy's latest at that block.
      - name: phase
        description: Which of the proxy's aggregators gave the round. 0 for a feed that has no proxy.
