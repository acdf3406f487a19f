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
