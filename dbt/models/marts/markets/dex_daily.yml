models:
  - name: dex_daily
    description: One row per pool and UTC day with a trade.
    data_tests:
      - unique_together:
          arguments:
            columns: [pool, day]
    columns:
      - name: token
        description: The symbol of the pool's base token.
      - name: market
        description: Base and quote, such as WBTC/WETH. Ether counts as WETH.
      - name: venue
        description: One of uniswap_v2, uniswap_v3, uniswap_v4 and sushiswap_v2.
      - name: pool
        description: The pool's address, or in V4 its 32-byte id.
      - name: day
        description: The day, in UTC.
      - name: trades
        description: How many swaps the pool logged.
      - name: volume
        description: Base tokens bought and sold, in whole tokens. Null if it would overflow.
      - name: volume_usd
        description: The sum of the trades' amount_usd. Null if any has none.
      - name: vwap
        description: The mean price paid, weighted by volume, in quote per token. Null if no trade has a price.
      - name: vwap_usd
        description: Dollars per token, as volume_usd over volume. Null if either is unknown or the volume is zero.
      - name: disagreements
        description: Trades with has_price_disagreement.
      - name: is_partial_day
        description: True unless the token's trades are covered for the whole day.
      - name: last_block
        description: The last covered block with a log or a read, up to the day's end.

unit_tests:
  - name: a_day_is_partial_where_trades_are_not_covered
    model: dex_daily
    description: >
      Trades end within the second day. One unpriced hour leaves a day's value unknown.
    given:
      - input: ref('int_token_days')
        format: csv
        rows: |
          token,day,has_all_trades
          WBTC,2024-01-01,true
          WBTC,2024-01-02,false
      - input: ref('int_pool_hours')
        format: csv
        rows: |
          token,hour,trade_count,token_volume,usd_volume
          WBTC,2024-01-01 00:00:00,2,1,10
          WBTC,2024-01-01 23:00:00,1,3,
          WBTC,2024-01-02 00:00:00,1,2,20
    expect:
      format: csv
      rows: |
        day,trades,volume,volume_usd,is_partial_day
        2024-01-01,3,4,,false
        2024-01-02,1,2,20,true
