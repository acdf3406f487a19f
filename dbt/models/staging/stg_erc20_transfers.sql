select
    transfers.block_number,
    transfers.log_index,
    toDateTime(transfers.block_timestamp, 'UTC') as block_timestamp,
    {{ to_hex('transfers.transaction_hash') }} as transaction_hash,
    {{ to_hex('transfers.erc20') }} as token_address,
    {{ to_hex('transfers.from_address') }} as from_address,
    {{ to_hex('transfers.to_address') }} as to_address,
    toUInt256(transfers.value_string) as amount_raw
from {{ source('eth_raw', 'erc20_transfers') }} as transfers
