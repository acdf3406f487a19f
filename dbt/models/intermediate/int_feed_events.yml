models:
  - name: int_feed_events
    description: One row per AnswerUpdated log of the aggregator that was then behind a feed's proxy.
    columns:
      - name: round_id
        description: The proxy's id for the round, which is the phase above the aggregator's own 64 bits.
      - name: is_confirmed
        description: False if the proxy changed phase between the reads on either side of the log.

unit_tests:
  - name: answers_are_signed_and_clipped_to_their_aggregators_phase
    model: int_feed_events
    description: >
      The proxy is in phase 1 at blocks 100 and 200, and in phase 2 at 300 and 400. Its round ids need more than 64
      bits.
    given:
      - input: ref('int_feed_readings')
        format: csv
        rows: |
          proxy,block_number,is_latest,phase
          feed,100,1,1
          feed,200,1,1
          feed,300,1,2
          feed,400,1,2
      - input: ref('int_state_reads')
        format: csv
        rows: |
          contract_address,function_name,call_data,output_data
          feed,phaseAggregators,0xc1597304{{ '%064x' % 1 }},0x{{ '%064x' % 10 }}
          feed,phaseAggregators,0xc1597304{{ '%064x' % 2 }},0x{{ '%064x' % 11 }}
      - input: ref('int_contract_logs')
        format: csv
        rows: |
          {% set updated = '0x0559884fd3a460db3073b7fc896cc77986f16e378210ded43186175bf646fc5f' -%}
          {% set old, new, words = '0x%040x' % 10, '0x%040x' % 11, '0x%064x,0x%064x,0x%064x' -%}
          block_number,contract_address,topic0,topic1,topic2,data
          150,{{ old }},{{ updated }},{{ words % (2 ** 256 - 5, 7, 1704067200) }}
          160,{{ new }},{{ updated }},{{ words % (1, 1, 1704067200) }}
          250,{{ new }},{{ updated }},{{ words % (2, 2, 1704153600) }}
          260,{{ old }},{{ updated }},{{ words % (3, 8, 1704153600) }}
          350,{{ old }},{{ updated }},{{ words % (4, 9, 1704240000) }}
          360,{{ new }},{{ updated }},{{ words % (6, 3, 1704240000) }}
    expect:
      format: csv
      rows: |
        block_number,answer_raw,round_id,updated_at,is_confirmed
        150,-5,{{ 2 ** 64 + 7 }},2024-01-01 00:00:00,true
        250,2,{{ 2 * 2 ** 64 + 2 }},2024-01-02 00:00:00,false
        360,6,{{ 2 * 2 ** 64 + 3 }},2024-01-03 00:00:00,true
