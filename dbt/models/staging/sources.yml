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
      - name: contract_reads
        description: One row per answer to a call, at one block.
      - name: pools
        description: One row per finding of a pool that holds a project token.
      - name: swap_receipts
        description: One row per log in the receipt of a transaction that swaps a project token.
      - name: chain
        description: One row, with the lake's chain id.
      - name: contracts
        description: One row per contract with a role, which is a feed, the V4 pool manager or one of WBTC's own.
        config: { meta: { takes_effect_at: "0" } }
      - name: quotes
        description: One row per token that is priced by feeds or at a dollar.
        config: { meta: { takes_effect_at: "0" } }
      - name: whale_thresholds
        description: One row per token of the project, with the size from which a transfer is a whale's.
        config: { meta: { takes_effect_at: "0" } }
      - name: labels
        description: One row per address with a built-in label or one of the project's.
      - name: coverage
        description: One row per range of blocks that is covered, or wanted and missing, for each subject and token.
      - name: checks
        description: One row per dataset, check and outcome.
      - name: tokens
        description: One row per token of the project.
      - name: _commits
        description: One row per load of a bucket. Incremental models read it to learn what has changed.
