models:
  - name: feed_answers
    description: >
      One row per Chainlink feed and block from which a new answer holds, or from which the answer is unknown.
    data_tests:
      - unique_together:
          arguments:
            columns: [proxy, from_block]
    columns:
      - name: feed
        description: The feed's name, such as BTC/USD, or the address of a feed that the project adds.
      - name: proxy
        description: The address of its proxy.
      - name: from_block
        description: The row holds from the end of this block until the feed's next row.
      - name: answer
        description: In the feed's own unit, such as dollars per BTC. Null where the feeds' coverage ends.
      - name: answer_raw
        description: The signed integer that the feed gave. Null as for answer.
      - name: round_id
        description: The proxy's id for the round, which is wider than 64 bits. Null as for answer.
      - name: updated_at
        description: When the feed gave the answer, in UTC. Null as for answer.
      - name: is_confirmed
        description: False if the answer was inferred, at the start of a stretch or around a change of aggregator.

unit_tests:
  - name: an_answer_holds_until_the_next_or_until_coverage_ends
    model: feed_answers
    description: >
      The first stretch opens on the round before its first log, and the second on a read of the block before it.
    given:
      - input: ref('int_feed_stretches')
        format: csv
        rows: |
          proxy,from_block,stretch
          feed,100,100
          feed,200,
          feed,300,300
          feed,400,
      - input: source('eth_raw', 'contracts')
        format: csv
        rows: |
          address,role,name
          feed,feed,BTC/USD
      - input: ref('int_state_reads')
        format: csv
        rows: |
          contract_address,function_name,output_data
          feed,decimals,0x{{ '%064x' % 2 }}
      - input: ref('int_feed_events')
        format: csv
        rows: |
          proxy,block_number,log_index,round_id,answer_raw,is_confirmed
          feed,150,0,5,500,true
          feed,150,1,6,600,true
          feed,250,0,7,700,true
      - input: ref('int_feed_readings')
        format: csv
        rows: |
          proxy,block_number,is_latest,round_id,answer_raw
          feed,199,0,4,400
          feed,199,1,6,600
          feed,299,1,8,800
          feed,399,1,8,800
    expect:
      format: csv
      rows: |
        from_block,answer,is_confirmed
        100,4,false
        150,6,true
        200,,true
        300,8,true
        400,,true
