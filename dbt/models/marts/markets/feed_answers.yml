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
