name: ethlake
profile: ethlake

flags:
  send_anonymous_usage_stats: false

vars:
  # Blocks in a bucket. The loader fixes this number.
  bucket_blocks: 1000
  # A trade's two legs disagree when their values differ by more than this share.
  price_tolerance: 0.05
  # A smaller trade gives its token no price.
  least_trade_usd: 10
  # A pool whose price moves by 1% on less than this has no part in price gaps.
  least_depth_usd: 1000
  # Seeking cycles takes the square of this.
  most_swaps_in_transaction: 200

models:
  ethlake:
    +materialized: view
