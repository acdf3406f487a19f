models:
  - name: wbtc_flows
    description: One row per address that sent WBTC in the loaded blocks. The zero address sends what is minted.
    columns:
      - name: from_address
        description: The sender.
      - name: total_wbtc
        description: The plain sum of what it sent, in WBTC. Null if the sum or one of its amounts would overflow.

unit_tests:
  - name: flows_are_of_wbtc_alone_and_keep_a_null
    model: wbtc_flows
    given:
      - input: ref('token_senders')
        format: csv
        rows: |
          token,address,total
          WBTC,alice,90071992.54740993
          WBTC,bob,
          USDC,alice,5
    expect:
      format: csv
      rows: |
        from_address,total_wbtc
        alice,90071992.54740993
        bob,
