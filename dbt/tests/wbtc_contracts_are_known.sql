-- The Controller can name another Factory or Members, whose requests and merchants would then be missed.
-- List the address that this gives under "contracts" in ethlake.yaml, with the role wbtc_factory or wbtc_members.
with

named as (
    select assumeNotNull(subject) as address
    from {{ ref('wbtc_admin_events') }}
    where contract = 'controller' and event in ('FactorySet', 'MembersSet')
    union all
    select {{ address_at('output_data', 0) }} as address
    from {{ ref('int_state_reads') }}
    where function_name in ('factory', 'members')
)

-- depends_on: {{ ref('entity_flows') }}
select address from named
where
    address != {{ zero_address() }}
    and address not in (select contracts.address from {{ source('eth_raw', 'contracts') }} as contracts)
