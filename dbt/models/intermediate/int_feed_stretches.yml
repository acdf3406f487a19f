models:
  - name: int_feed_stretches
    description: One row per block at which a stretch of the feeds' logs starts, or has just ended.
