models:
  - name: int_feed_readings
    description: One row per round that was read from a feed's proxy, and block of the read.
    columns:
      - name: is_latest
        description: Whether the round was the proxy's latest at that block.
      - name: phase
        description: Which of the proxy's aggregators gave the round. 0 for a feed that has no proxy.
      - name: previous_block
        description: The block of the proxy's previous reading of its latest round. Otherwise 0.
      - name: is_new_phase
        description: Whether the phase has changed since that reading.

unit_tests:
  - name: a_round_id_holds_its_phase_above_64_bits
    model: int_feed_readings
    given:
      - input: ref('int_state_reads')
        format: csv
        rows: |
          function_name,output_data
          latestRoundData,0x{{ '%064x' * 5 % (3 * 2 ** 64 + 7, 2 ** 256 - 5, 1, 1704067200, 0) }}
    expect:
      format: csv
      rows: |
        round_id,phase,answer_raw,updated_at
        55340232221128654855,3,-5,2024-01-01 00:00:00
