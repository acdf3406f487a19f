{{ config(materialized='table', order_by='tuple()') }}

with

balance_reads as (
    select * from {{ ref('int_balance_reads') }}
),

origins as (
    {{ covered('origin') }}
),

unexplained as (
    {{ covered('unexplained') }}
),

transfer_ranges as (
    {{ covered('transfers') }}
),

stretches as (
    select
        transfer_ranges.token_address,
        transfer_ranges.first_block as stretch,
        transfer_ranges.last_block,
        (transfer_ranges.token_address, stretch) in (
            select
                origins.token_address,
                origins.first_block
            from origins
        ) as opens_at_zero,
        countIf(
            unexplained.token_address != '' and unexplained.first_block between stretch and transfer_ranges.last_block
        ) = 0 as follows_transfers
    from transfer_ranges
    left join unexplained on transfer_ranges.token_address = unexplained.token_address
    group by transfer_ranges.token_address, transfer_ranges.first_block, transfer_ranges.last_block
),

-- A balance is read after its last transfer, except in blocks for which the node had no state.
unread as (
    select minOrNull(first_block) as from_block from {{ source('eth_raw', 'coverage') }}
    where subject = 'balances' and not is_covered
),

first_read as (
    select minOrNull(block_number) as from_block from {{ ref('stg_contract_reads') }}
),

unread_legs as (
    select * from {{ ref('int_transfer_legs') }}
    where
        block_number >= (select unread.from_block from unread)
        and block_number >= (select first_read.from_block from first_read)
),

last_reads as (
    select
        token_address,
        stretch,
        address,
        max(block_number) as read_block
    from balance_reads
    where address in (select unread_legs.address from unread_legs)
    group by token_address, stretch, address
),

entries as (
    select
        token_address,
        stretch,
        address,
        block_number,
        'change' as kind,
        change_raw as amount_raw
    from {{ ref('int_balance_changes') }}
    union all
    select
        token_address,
        stretch,
        address,
        block_number,
        'read' as kind,
        balance_raw as amount_raw
    from balance_reads
    union all
    select
        token_address,
        stretch,
        address,
        unread_legs.block_number,
        'since' as kind,
        unread_legs.change_raw as amount_raw
    from unread_legs
    inner join last_reads using (token_address, stretch, address)
    where unread_legs.block_number > last_reads.read_block
),

accounts as (
    select
        token_address,
        stretch,
        address,
        minIfOrNull(block_number, kind = 'change') as first_moved_block,
        sumIf(amount_raw, kind = 'change') as change_raw,
        maxIfOrNull(block_number, kind = 'read') as read_block,
        argMaxIf(amount_raw, block_number, kind = 'read') + sumIf(amount_raw, kind = 'since') as read_raw
    from entries
    group by token_address, stretch, address
),

closed as (
    select
        accounts.*,
        stretches.follows_transfers,
        multiIf(
            stretches.opens_at_zero, accounts.change_raw,
            accounts.read_block = stretches.last_block, accounts.read_raw,
            accounts.read_block is not null and stretches.follows_transfers, accounts.read_raw,
            null
        ) as closing
    from accounts
    inner join stretches on accounts.token_address = stretches.token_address and accounts.stretch = stretches.stretch
)

-- Sums of 256 bits wrap, which leaves them exact wherever the true result is a balance.
select
    token_address,
    stretch,
    address,
    first_moved_block,
    if(follows_transfers, toUInt256(closing - change_raw), null) as opening_raw,
    toUInt256(closing) as closing_raw,
    toBool(closed.follows_transfers) as follows_transfers
from closed
