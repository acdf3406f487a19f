models:
  - name: int_wbtc_request_events
    description: One row per log of WBTC's Factory that opens or settles a request.
    columns:
      - name: status
        description: The request's status after the log.
      - name: amount_raw
        description: In satoshis. Null on a cancellation, which gives no details.
      - name: requested_at
        description: When the request was made, also on the log that settles it.

unit_tests:
  - name: trap_4_a_confirmation_carries_the_time_of_its_request
    model: int_wbtc_request_events
    description: Burned has no txid, so its time comes a word earlier. A stranger's log of the same shape is no request.
    given:
      - input: source('eth_raw', 'contracts')
        format: csv
        rows: |
          address,role
          factory,wbtc_factory
      - input: ref('int_contract_logs')
        format: csv
        rows: |
          {% set confirmed = '0x051f4ba27061b0e6dc829669a7baa8bba9cf7f6cd2f95e1f0bdd9c22126d8b21' -%}
          {% set burned = '0x865e64c3fa22a0daee479fc02875d3e97d581930b9679232344d4d5dcce6a7b2' -%}
          {% set cancelled = '0xb419f275eebfa354bbab2709955ee0c0e25ca95fae50a8e3672c5e3d9c931f58' -%}
          {% set word, bc1q, ab = '%064x', 0x62633171 * 256 ** 28, 0x6162 * 256 ** 30 -%}
          {% set topics = '0x%064x,0x%064x' % (7, 10) -%}
          contract_address,topic0,topic1,topic2,data
          factory,{{ confirmed }},{{ topics }},0x{{ word * 9 % (500, 160, 224, 1704067200, 1, 4, bc1q, 2, ab) }}
          factory,{{ burned }},{{ topics }},0x{{ word * 6 % (200, 128, 1704153600, 1, 4, bc1q) }}
          factory,{{ cancelled }},{{ topics }},0x{{ word % (2 ** 256 - 1) }}
          stranger,{{ burned }},{{ topics }},0x{{ word * 6 % (200, 128, 1704153600, 1, 4, bc1q) }}
    expect:
      format: csv
      rows: |
        kind,nonce,status,amount_raw,btc_address,btc_txid,requested_at
        mint,7,confirmed,500,bc1q,ab,2024-01-01 00:00:00
        burn,7,pending,200,bc1q,,2024-01-02 00:00:00
        mint,7,cancelled,,,,
