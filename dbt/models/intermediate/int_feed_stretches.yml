models:
  - name: int_feed_stretches
    description: One row per feed and block at which a stretch of its logs starts, or has just ended.
    columns:
      - name: unread_until
        description: At the start of a stretch in which the proxy was never read, its last block. Otherwise null.
