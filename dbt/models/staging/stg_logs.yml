models:
  - name: stg_logs
    description: One row per event log, with bytes as lower-case 0x text.
    columns:
      - name: block_number
        description: The block.
      - name: log_index
        description: Position of the log in its block.
      - name: block_timestamp
        description: Time of the block, in UTC.
      - name: transaction_hash
        description: The transaction.
      - name: contract_address
        description: The contract that emitted the log.
      - name: topic0
        description: Usually the hash of the event's signature. Null when the log has no topic.
      - name: topic1
        description: The second topic, or null.
      - name: topic2
        description: The third topic, or null.
      - name: topic3
        description: The fourth topic, or null.
      - name: data
        description: The parameters that are not indexed.
      - name: n_data_bytes
        description: Length of the data, in bytes.
