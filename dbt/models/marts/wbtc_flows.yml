models:
  - name: wbtc_flows
    description: One row per address that sent WBTC in the loaded blocks. The zero address sends what is minted.
    columns:
      - name: from_address
        description: The sender.
        data_tests: [unique]
      - name: total_wbtc
        description: The plain sum of what it sent, in WBTC. Null if the sum or one of its amounts would overflow.

unit_tests:
  - name: wbtc_flows_sums_wbtc_alone_and_exactly
    model: wbtc_flows
    given:
      - input: ref('raw_ethereum_logs')
        format: sql
        rows: |
          select * from values(
              'token String, from_address String, amount Nullable(Decimal(76, 18))',
              ('WBTC', '0xa', '0.1'), ('WBTC', '0xa', '0.2'), ('WBTC', '0xb', '0.00000001'), ('USDC', '0xa', '5'),
              ('WBTC', '0xc', '1'), ('WBTC', '0xc', null)
          )
    expect:
      rows:
        - { from_address: "0xa", total_wbtc: "0.3" }
        - { from_address: "0xb", total_wbtc: "0.00000001" }
        - { from_address: "0xc", total_wbtc: null }
