models:
  - name: wbtc_flows
    description: One row per address that sent WBTC in the loaded blocks. The zero address sends what is minted.
    columns:
      - name: from_address
        description: The sender.
      - name: total_wbtc
        description: The plain sum of what it sent, in WBTC. Null if the sum or one of its amounts would overflow.
