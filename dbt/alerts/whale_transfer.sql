select
    concat('whale_transfer:', moves.transaction_hash, ':', toString(moves.log_index)) as key,
    moves.block_timestamp as time,
    concat(
        coalesce(toString(moves.amount), 'Too many'), ' ', leftUTF8(moves.token, 32),
        coalesce(concat(' (', formatReadableQuantity(moves.amount_usd), ' USD)'), ''),
        ' moved from ', moves.from_address, if(senders.name != '', concat(' (', senders.name, ')'), ''),
        ' to ', moves.to_address, if(receivers.name != '', concat(' (', receivers.name, ')'), '')
    ) as message,
    moves.block_number as block_number,
    moves.log_index as log_index,
    moves.transaction_hash as transaction_hash,
    moves.token as token,
    moves.token_address as token_address,
    moves.from_address as from_address,
    moves.to_address as to_address,
    moves.amount as amount,
    moves.amount_usd as amount_usd
from analytics.whale_moves as moves
left join analytics.address_labels as senders on moves.from_address = senders.address
left join analytics.address_labels as receivers on moves.to_address = receivers.address
