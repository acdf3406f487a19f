name: ethlake
profile: ethlake

flags:
  send_anonymous_usage_stats: false

vars:
  # Blocks in a bucket. The loader fixes this number.
  bucket_blocks: 1000

models:
  ethlake:
    +materialized: view
