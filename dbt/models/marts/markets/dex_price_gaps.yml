models:
  - name: dex_price_gaps
    description: >
      One row per market and unbroken spell in which, at the end of each block, one pool's bid was above another's ask
      after both fees.
    data_tests:
      - unique_together:
          arguments:
            columns: [market, opened_block]
    columns:
      - name: token
        description: The symbol of the market's base token.
      - name: market
        description: Base and quote, such as WBTC/WETH. Ether counts as WETH.
      - name: buy_pool
        description: The pool with the lowest ask when the gap was widest.
      - name: sell_pool
        description: The pool with the highest bid then.
      - name: opened_block
        description: The first block that ended with the gap open.
      - name: opened_at
        description: Its time, in UTC.
      - name: closed_block
        description: >
          The first later block with a trade that ended with no gap. Null if the gap was open when its stretch ended.
      - name: closed_at
        description: Its time, in UTC. Null as for closed_block.
      - name: blocks
        description: From opened_block to closed_block. Null as for closed_block.
      - name: seconds
        description: From opened_at to closed_at. Null as for closed_block.
      - name: max_gap_bps
        description: How far the bid was above the ask at most, in basis points.

unit_tests:
  - name: a_spell_joins_its_buckets_but_never_two_stretches
    model: dex_price_gaps
    given:
      - input: ref('int_market_spells')
        format: csv
        rows: |
          stretch,block_number,block_timestamp,is_open,widest_bps,widest_pools
          900,900,2024-01-01 00:00:00,0,0,"('a','a')"
          900,990,2024-01-01 01:00:00,1,1200,"('a','b')"
          900,1005,2024-01-01 01:03:00,1,2000,"('a','c')"
          900,1010,2024-01-01 01:04:00,0,0,"('a','a')"
          900,1020,2024-01-01 01:06:00,1,5,"('b','a')"
          5000,5000,2024-01-02 00:00:00,0,0,"('a','a')"
    expect:
      format: csv
      rows: |
        opened_block,closed_block,blocks,seconds,max_gap_bps,buy_pool,sell_pool
        990,1010,20,240,2000,a,c
        1020,,,,5,b,a
