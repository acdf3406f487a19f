select
    dataset,
    check,
    if(is_passed, 'passed', 'not checked') as state,
    files,
    blocks
from analytics.pipeline_checks
order by is_passed, dataset, check
