models:
  - name: int_transfer_legs
    description: Two rows per covered transfer, one for the sender and one for the receiver.
    columns:
      - name: change_raw
        description: What the transfer did to the address's balance. The zero address stands for the supply.
