models:
  - name: int_market_spells
    description: >
      One row per market and run of trading blocks, within a bucket, that ended with a price gap open. A closed row
      marks the block that ended such a run, or a bucket's first trading block.
    columns:
      - name: block_number
        description: The first block of the run.
      - name: widest_bps
        description: How far the best bid was above the best ask at most, after fees, in basis points.
      - name: widest_pools
        description: The pool to buy in and the pool to sell in, at that point.

unit_tests:
  - name: a_gap_opens_widens_and_closes_across_a_bucket_boundary
    model: int_market_spells
    description: >
      Pool b charges 20%, so against a's 100 it must quote over 125. Only a block's last swap counts, a shallow pool
      never does, and by block 9000 b's price is stale.
    given:
      - input: ref('dex_trades')
        format: csv
        rows: |
          token_address,pool,block_number,log_index,mid_price,fee_ppm,depth_usd
          wbtc,a,900,0,100,0,5000
          wbtc,shallow,905,0,500,0,10
          wbtc,b,910,0,200,200000,5000
          wbtc,b,910,1,120,200000,5000
          wbtc,b,990,0,130,200000,5000
          wbtc,b,995,0,140,200000,5000
          wbtc,b,1005,0,150,200000,5000
          wbtc,a,1010,0,125,0,5000
          wbtc,a,9000,0,50,0,5000
      - input: ref('int_trade_stretches')
        format: csv
        rows: |
          token_address,from_block,stretch
          wbtc,900,900
    expect:
      format: csv
      rows: |
        block_number,is_open,widest_bps
        900,0,0
        990,1,1200
        1005,1,2000
        1010,0,0
        9000,0,0
