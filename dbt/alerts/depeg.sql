with

readings as (
    select
        from_block,
        updated_at,
        answer,
        round(abs(answer - 1) * 100, 6) >= {{ depegPercent }} as is_off
    from analytics.feed_answers
    where feed = 'WBTC/BTC' and answer is not null
),

turns as (
    select *
    from readings
    qualify is_off != lagInFrame(is_off, 1, 0) over (order by from_block)
)

select
    concat('depeg:', toString(from_block)) as key,
    updated_at as time,
    concat('WBTC went to ', toString(answer), ' BTC, ', toString(round(abs(answer - 1) * 100, 2)), '% off its peg')
        as message,
    from_block as block_number,
    answer as peg,
    leadInFrame(toNullable(updated_at)) over (order by from_block rows between current row and 1 following) as ended_at
from turns
qualify is_off
