with totals as (
    select
        toFloat64(supply) as whole,
        known_share,
        as_of_block
    from analytics.token_holders
    where token = chosen_token and supply > 0
),

labelled as (
    select
        labels.category as holder,
        sum(toFloat64(balances.balance)) / (select whole from totals) as share
    from analytics.token_balances as balances
    inner join analytics.address_labels as labels on balances.address = labels.address
    where balances.token = chosen_token
    group by holder
),

shares as (
    select
        holder,
        share
    from labelled
    union all
    select
        'unlabelled' as holder,
        known_share - (select coalesce(sum(share), 0) from labelled) as share
    from totals
    union all
    select
        'unseen' as holder,
        1 - known_share as share
    from totals
)

select
    holder,
    share,
    (select as_of_block from totals) as as_of_block
from shares
where share > 1e-9
order by share desc
