models:
  - name: int_feed_prices
    description: One row per token that feeds or the dollar price, and block from which that price holds.
    columns:
      - name: price_usd
        description: >
          The product of the token's feeds, or else 1 for a dollar token. Null if one is unknown or not positive.
      - name: price_updated_at
        description: When the older of the feeds was updated.

unit_tests:
  - name: wbtc_is_its_peg_times_bitcoin_and_missing_is_not_zero
    model: int_feed_prices
    given:
      - input: source('eth_raw', 'quotes')
        format: csv
        rows: |
          address,feeds,is_dollar
          wbtc,"['peg','btc']",false
          usdc,['usdc'],true
          usdt,[],true
      - input: ref('feed_answers')
        format: csv
        rows: |
          proxy,from_block,answer,updated_at
          btc,10,60000,2024-01-01
          peg,20,0.5,2024-01-02
          btc,30,50000,2024-01-03
          peg,40,0,2024-01-04
          usdc,10,0.9,2024-01-01
    expect:
      format: csv
      rows: |
        token_address,from_block,price_usd,price_source,price_updated_at
        wbtc,0,,,
        wbtc,10,,,
        wbtc,20,30000,feed,2024-01-01
        wbtc,30,25000,feed,2024-01-02
        wbtc,40,,,
        usdc,0,1,par,
        usdc,10,0.9,feed,2024-01-01
        usdt,0,1,par,
