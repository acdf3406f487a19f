models:
  - name: stg_contract_reads
    description: One row per answer to a call, at one block, with bytes as lower-case 0x text.
    columns:
      - name: call_data
        description: The selector and the ABI-encoded arguments.
      - name: output_data
        description: The ABI-encoded answer.
