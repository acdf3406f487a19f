models:
  - name: dex_hourly
    description: One row per pool and UTC hour with a trade.
    columns:
      - name: token
        description: The symbol of the pool's base token.
      - name: market
        description: Base and quote, such as WBTC/WETH. Ether counts as WETH.
      - name: venue
        description: One of uniswap_v2, uniswap_v3, uniswap_v4 and sushiswap_v2.
      - name: pool
        description: The pool's address, or in V4 its 32-byte id.
      - name: hour
        description: The hour's start, in UTC.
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
      - name: open
        description: The first price paid, in quote per token. Null if no trade has a price.
      - name: high
        description: The highest. Null as for open.
      - name: low
        description: The lowest. Null as for open.
      - name: close
        description: The last. Null as for open.

unit_tests:
  - name: an_hour_joins_its_buckets
    model: dex_hourly
    given:
      - input: ref('int_pool_hours')
        format: csv
        rows: |
          block_number,token_volume,usd_volume,priced_volume,quote_volume,first_price,highest_price,lowest_price,last_price
          1001,3,120,3,60,19,22,18,21
          999,1,80,1,40,41,42,38,39
    expect:
      format: csv
      rows: |
        volume,vwap,vwap_usd,open,high,low,close
        4,25,50,41,42,18,21
