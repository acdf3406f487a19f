with

transfers as (
    select
        transfers.*,
        stretches.stretch
    from {{ ref('raw_ethereum_logs') }} as transfers
    asof left join {{ ref('int_transfer_stretches') }} as stretches
        on transfers.token_address = stretches.token_address and transfers.block_number >= stretches.from_block
    where stretches.stretch is not null
)

select
    block_number,
    toDate(assumeNotNull(block_timestamp)) as day,
    token_address,
    assumeNotNull(transfers.stretch) as stretch,
    if(is_sender, from_address, to_address) as address,
    -- The zero address stands for the supply, which grows by what it sends.
    if(is_sender = (address = {{ zero_address() }}), toInt256(amount_raw), -toInt256(amount_raw)) as change_raw
from transfers
array join [true, false] as is_sender
