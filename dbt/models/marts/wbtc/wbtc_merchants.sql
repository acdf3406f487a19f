{{ config(materialized='whole_table', order_by='merchant') }}

with

lists as (
    select
        block_number,
        arrayMap(
            place -> {{ address_at('output_data', 'place + 2') }},
            range(toUInt32(intDiv(length(output_data), 64) - 2))
        ) as merchants
    from {{ ref('int_state_reads') }}
    where
        function_name = 'getMerchants'
        and contract_address in (select contracts.address from {{ source('eth_raw', 'contracts') }} as contracts)
),

sightings as (
    select
        arrayJoin(merchants) as merchant,
        (block_number, toUInt32(4294967295)) as place,
        true as is_member
    from lists
    union all
    select
        assumeNotNull(subject) as merchant,
        (block_number, log_index) as place,
        event = 'MerchantAdd' as is_member
    from {{ ref('wbtc_admin_events') }}
    where event in ('MerchantAdd', 'MerchantRemove')
    union all
    select
        merchant,
        (0, 0) as place,
        false as is_member
    from {{ ref('wbtc_requests') }}
),

-- Whoever is not on the newest list, and has not been added since, has been removed.
members as (
    select
        merchant,
        multiIf(
            max(place) < (select (max(lists.block_number), if(count() > 0, 4294967295, 0)) from lists), false,
            max(place) = (0, 0), null,
            argMax(is_member, place)
        ) as is_active
    from sightings
    group by merchant
),

-- Supply falls when a burn is requested, and rises only when a mint is confirmed.
totals as (
    select
        merchant,
        countIf(kind = 'mint' and status = 'confirmed') as mints,
        {{ sum_amounts('amount', "kind = 'mint' and status = 'confirmed'") }} as minted,
        countIf(kind = 'burn') as burns,
        {{ sum_amounts('amount', "kind = 'burn'") }} as burned,
        max(requested_at) as last_request_at
    from {{ ref('wbtc_requests') }}
    group by merchant
)

select
    members.merchant as merchant,
    nullIf(labels.name, '') as merchant_name,
    toBool(members.is_active) as is_active,
    totals.mints,
    if(totals.mints = 0, 0, totals.minted) as minted,
    totals.burns,
    if(totals.burns = 0, 0, totals.burned) as burned,
    totals.last_request_at
from members
left join totals on members.merchant = totals.merchant
left join {{ source('eth_raw', 'labels') }} as labels on members.merchant = labels.address
