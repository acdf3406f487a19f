select
    subject,
    token,
    multiIf(
        is_covered, 'covered', subject = 'receipts', 'pending', subject = 'reconciled', 'not reconciled', 'missing'
    ) as state,
    first_block,
    last_block,
    blocks
from analytics.pipeline_coverage
order by is_covered asc, token desc, subject asc, first_block asc
limit 200
