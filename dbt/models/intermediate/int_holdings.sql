{% set account = ['token_address', 'stretch', 'address'] %}
{{ config(materialized='incremental_table', order_by='address', meta={'keyed_by': account, 'granularity': 512}) }}

with

balance_reads as (
    select * from {{ ref('int_balance_reads') }}
    where {{ has_changed_key() }}
),

recent_steps as (
    select * from {{ ref('int_balance_steps') }}
    where block_number >= {{ first_changed_block() }}
),

-- Only an account's last step counts, so the history of those that have just moved is left unread.
unmoved as (
    select * from {{ changed_keys(account) }}
    except distinct
    select {{ account | join(', ') }} from recent_steps
),

steps as (
    select * from recent_steps
    union all
    select * from {{ ref('int_balance_steps') }}
    where
        block_number < {{ first_changed_block() }}
        and (token_address, stretch, address) in (select unmoved.* from unmoved)
),

-- A balance is read after its last transfer, except in blocks for which the node had no state.
unread as (
    select
        min(first_unread_block) as from_block,
        max(last_unread_block) as to_block
    from {{ ref('int_balance_stretches') }}
),

unread_legs as (
    select * from {{ ref('int_transfer_legs') }}
    where
        block_number between (select unread.from_block from unread) and (select unread.to_block from unread)
        and block_number > (select minOrNull(earliest.block_number) from balance_reads as earliest)
        and {{ has_changed_key() }}
),

last_reads as (
    select
        token_address,
        stretch,
        address,
        max(block_number) as read_block
    from balance_reads
    where (select unread.from_block from unread) is not null
    group by token_address, stretch, address
),

entries as (
    select
        token_address,
        stretch,
        address,
        block_number,
        'step' as kind,
        total_change_raw as amount_raw,
        first_moved_block as first_block
    from steps
    union all
    select
        token_address,
        stretch,
        address,
        block_number,
        'read' as kind,
        balance_raw as amount_raw,
        0 as first_block
    from balance_reads
    union all
    select
        token_address,
        stretch,
        address,
        unread_legs.block_number,
        'since' as kind,
        unread_legs.change_raw as amount_raw,
        0 as first_block
    from unread_legs
    inner join last_reads using (token_address, stretch, address)
    where unread_legs.block_number > last_reads.read_block
),

accounts as (
    select
        token_address,
        stretch,
        address,
        max(block_number) as last_seen_block,
        minIfOrNull(first_block, kind = 'step') as first_moved_block,
        argMaxIf(amount_raw, block_number, kind = 'step') as change_raw,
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
            accounts.read_block = coalesce(stretches.only_known_block, accounts.read_block), accounts.read_raw,
            null
        ) as closing
    from accounts
    inner join {{ ref('int_balance_stretches') }} as stretches
        on accounts.token_address = stretches.token_address and accounts.stretch = stretches.stretch
)

-- Sums of 256 bits wrap, which leaves them exact wherever the true result is a balance.
select
    toLowCardinality(closed.token_address) as token_address,
    stretch,
    address,
    last_seen_block as block_number,
    first_moved_block,
    if(follows_transfers, toUInt256(closing - change_raw), null) as opening_raw,
    toUInt256(closing) as closing_raw,
    toBool(closed.follows_transfers) as follows_transfers
from closed
