select
    concat('mint_or_burn:', changes.transaction_hash, ':', toString(changes.log_index)) as key,
    changes.block_timestamp as time,
    concat(
        coalesce(toString(changes.amount), 'Too many'), ' ', leftUTF8(changes.token, 32),
        coalesce(concat(' (', formatReadableQuantity(changes.amount_usd), ' USD)'), ''),
        if(changes.kind = 'mint', ' minted to ', ' burned by '),
        changes.address, if(labels.name != '', concat(' (', labels.name, ')'), '')
    ) as message,
    changes.block_number as block_number,
    changes.log_index as log_index,
    changes.transaction_hash as transaction_hash,
    changes.token as token,
    changes.token_address as token_address,
    changes.kind as kind,
    changes.address as address,
    changes.amount as amount,
    changes.amount_usd as amount_usd
from analytics.token_mints_and_burns as changes
left join analytics.address_labels as labels on changes.address = labels.address
