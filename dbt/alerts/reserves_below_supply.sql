-- The feed reports about once a day, so each report is held against the supply of its own moment.
-- Against today's supply, every mint since would look like a shortfall.
with

stretches as (
    select
        holdings.token_address as token_address,
        coverage.first_block as first_block,
        coverage.last_block as last_block,
        holdings.opening_raw as opening_raw
    from analytics.int_holdings as holdings
    inner join analytics.pipeline_coverage as coverage
        on holdings.token_address = coverage.token_address and holdings.stretch = coverage.first_block
    where
        holdings.token_address = '0x2260fac5e5542a773aa44fbcfedf7c193bc2c599'
        and holdings.address = '0x0000000000000000000000000000000000000000'
        and holdings.opening_raw is not null
        and coverage.subject = 'transfers' and coverage.is_covered
),

-- A report from before its stretch is left out: the mints between the two are not loaded.
reports as (
    select
        stretches.token_address,
        stretches.first_block,
        stretches.opening_raw,
        answers.from_block,
        answers.updated_at,
        toInt256(answers.answer_raw) as reserves_raw
    from analytics.feed_answers as answers
    cross join stretches
    where
        answers.feed = 'WBTC reserves' and answers.answer is not null
        and answers.from_block > stretches.first_block and answers.from_block <= stretches.last_block
),

readings as (
    select
        reports.from_block as from_block,
        reports.updated_at as updated_at,
        any(reports.reserves_raw) as reserves_sats,
        toInt256(any(reports.opening_raw)) + sumIf(
            toInt256(changes.amount_raw) * if(changes.kind = 'mint', 1, -1),
            changes.block_number >= reports.first_block and changes.block_number < reports.from_block
            and changes.block_timestamp <= reports.updated_at
        ) as supply_sats,
        reserves_sats < supply_sats as is_short
    from reports
    left join analytics.token_mints_and_burns as changes on reports.token_address = changes.token_address
    group by reports.from_block, reports.updated_at
),

turns as (
    select *
    from readings
    qualify is_short != lagInFrame(is_short, 1, 0) over (order by from_block)
)

select
    concat('reserves_below_supply:', toString(from_block)) as key,
    updated_at as time,
    concat('Reserves of ', toString(reserves), ' BTC were below the supply of ', toString(supply), ' WBTC') as message,
    from_block as block_number,
    toDecimal256(concat(toString(reserves_sats), 'e-8'), 8) as reserves,
    toDecimal256(concat(toString(supply_sats), 'e-8'), 8) as supply,
    leadInFrame(toNullable(updated_at)) over (order by from_block rows between current row and 1 following) as ended_at
from turns
qualify is_short
