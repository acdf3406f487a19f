models:
  - name: token_senders
    description: One row per token and address that sent it in the loaded blocks. The zero address sends what is minted.
    columns:
      - name: token
        description: The token's symbol.
      - name: address
        description: The sender.
      - name: transfers
        description: How many it sent, those of zero included.
      - name: total
        description: Their sum, in whole tokens. Null if the sum or one of its amounts would overflow.

unit_tests:
  - name: sums_are_exact_or_null
    model: token_senders
    description: Alice's sum is 2^53 + 1 satoshis. One of Bob's amounts overflowed, and Carol's sum would.
    given:
      - input: ref('raw_ethereum_logs')
        format: csv
        rows: |
          token,from_address,amount
          WBTC,alice,90071992.54740992
          WBTC,alice,0.00000001
          WBTC,bob,1
          WBTC,bob,
          WBTC,carol,{{ 9 * 10 ** 57 }}
          WBTC,carol,{{ 9 * 10 ** 57 }}
    expect:
      format: csv
      rows: |
        address,transfers,total
        alice,2,90071992.54740993
        bob,2,
        carol,2,
