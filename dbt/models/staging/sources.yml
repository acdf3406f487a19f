sources:
  - name: eth_raw
    description: >
      The lake's final items, each exactly once, as `ethlake load` leaves them. Hashes and addresses are bytes.
      docs/datasets.md lists the columns.
    tables:
      - name: logs
        description: One row per event log.
      - name: erc20_transfers
        description: One row per ERC-20 Transfer event that was extracted as this dataset.
      - name: blocks
        description: One row per block.
      - name: transactions
        description: One row per transaction.
      - name: receipts
        description: One row per receipt.
      - name: traces
        description: One row per call, creation, self-destruction or reward.
      - name: tokens
        description: One row per token of the project.
      - name: _commits
        description: One row per load of a bucket. Incremental models read it to learn what has changed.
