select
    coverage.subject,
    coalesce(tokens.symbol, '') as token,
    coverage.token_address,
    coverage.first_block,
    coverage.last_block,
    coverage.last_block - coverage.first_block + 1 as blocks,
    coverage.is_covered
from {{ source('eth_raw', 'coverage') }} as coverage
left join {{ ref('stg_tokens') }} as tokens on coverage.token_address = tokens.token_address
where coverage.subject not in ('origin', 'unexplained')
