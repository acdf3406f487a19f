models:
  - name: int_pool_hours
    description: One row per pool, hour and bucket with a trade.
    columns:
      - name: priced_volume
        description: The project token's volume in the trades that have a price.
      - name: quote_volume
        description: The quote token's volume in the same trades.

unit_tests:
  - name: prices_are_in_log_order_and_skip_trades_that_have_none
    model: int_pool_hours
    given:
      - input: ref('dex_trades')
        format: csv
        rows: |
          block_number,log_index,token_amount,price,amount_usd,has_price_disagreement
          2,0,3,20,60,false
          1,5,1,40,40,true
          1,2,1,30,30,false
          3,0,0,,,false
    expect:
      format: csv
      rows: |
        trade_count,token_volume,usd_volume,first_price,highest_price,lowest_price,last_price,quote_volume,disagreement_count
        4,5,,30,40,20,20,130,1
