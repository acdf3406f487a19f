models:
  - name: wbtc_requests
    description: One row per Factory, kind and nonce of a request, from the Factory's logs and its state.
    data_tests:
      - unique_together:
          arguments:
            columns: [factory, kind, nonce]
    columns:
      - name: factory
        description: The Factory's address.
      - name: kind
        description: Either mint or burn.
      - name: nonce
        description: The request's number. Mints and burns each count from 0.
      - name: merchant
        description: Who made the request.
      - name: merchant_name
        description: The merchant's label. Null if it has none.
      - name: amount
        description: In WBTC. Null if only the request's cancellation is known.
      - name: amount_raw
        description: In satoshis. Null as for amount.
      - name: status
        description: One of pending, confirmed, rejected and cancelled.
      - name: btc_address
        description: The Bitcoin deposit address, as free text. Empty if unknown.
      - name: btc_txid
        description: The Bitcoin transaction, as free text that may be empty, repeated or malformed.
      - name: is_btc_txid_valid
        description: Whether btc_txid is 64 hex digits. Bitcoin itself is not consulted.
      - name: requested_at
        description: When the request was made, in UTC. Null as for amount.
      - name: settled_at
        description: Time of the block that settled it, in UTC. Null if it is pending or that block is not loaded.
      - name: seconds_to_settle
        description: From requested_at to settled_at. Null if either is.
      - name: request_transaction_hash
        description: The transaction that made the request. Null if it is not loaded.
      - name: settlement_transaction_hash
        description: The transaction that settled it. Null as for settled_at.

unit_tests:
  - name: trap_4_5_8_requests_are_keyed_by_kind_and_nonce_and_settle_at_block_time
    model: wbtc_requests
    description: >
      Mint 0 and burn 0 are two requests. Mint 1's cancellation keeps its details, and mint 2 is known only from the
      state.
    given:
      - input: source('eth_raw', 'contracts')
        format: csv
        rows: |
          address,role
          factory,wbtc_factory
      - input: source('eth_raw', 'labels')
        rows: []
      - input: ref('int_wbtc_request_events')
        format: csv
        rows: |
          factory,block_number,block_timestamp,transaction_hash,kind,nonce,status,amount_raw,btc_txid,requested_at
          factory,1,2024-01-01 00:00:00,a,mint,0,pending,500000000,{{ 'ab' * 32 }},2024-01-01 00:00:00
          factory,2,2024-01-01 01:00:00,b,mint,0,confirmed,500000000,{{ 'ab' * 32 }},2024-01-01 00:00:00
          factory,3,2024-01-02 00:00:00,c,burn,0,pending,200000000,,2024-01-02 00:00:00
          factory,4,2024-01-03 00:00:00,d,mint,1,pending,100000000,0x{{ 'ab' * 32 }},2024-01-03 00:00:00
          factory,5,2024-01-03 00:01:00,e,mint,1,cancelled,,,
      - input: ref('int_state_reads')
        format: csv
        rows: |
          {% set head = '%064x' * 8 % (2, 10, 300000000, 256, 288, 1704067200, 320, 1) -%}
          {% set texts = '%064x' * 3 % (0, 0, 8) ~ 'approved'.encode().hex().ljust(64, '0') -%}
          block_number,contract_address,function_name,output_data
          9,factory,getMintRequest,0x{{ head }}{{ texts }}
    expect:
      format: csv
      rows: |
        kind,nonce,status,amount,is_btc_txid_valid,seconds_to_settle,request_transaction_hash,settlement_transaction_hash
        mint,0,confirmed,5,true,3600,a,b
        burn,0,pending,2,false,,c,
        mint,1,cancelled,1,false,60,d,e
        mint,2,confirmed,3,false,,,
