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
