select
    coverage.subject,
    if(coverage.subject = 'feeds', contracts.name, tokens.symbol) as token,
    coverage.token_address as token_address,
    coverage.first_block,
    coverage.last_block,
    coverage.last_block - coverage.first_block + 1 as blocks,
    coverage.is_covered
from {{ source('eth_raw', 'coverage') }} as coverage
left join {{ ref('stg_tokens') }} as tokens on coverage.token_address = tokens.token_address
left join {{ source('eth_raw', 'contracts') }} as contracts on coverage.token_address = contracts.address
where coverage.subject not in ('origin', 'unexplained')
