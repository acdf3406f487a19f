select
    transfers.block_number,
    transfers.log_index
from {{ tested_rows(ref('raw_ethereum_logs')) }} as transfers
inner join {{ ref('stg_tokens') }} as tokens on transfers.token_address = tokens.token_address
where
    abs(toFloat64(transfers.amount) * exp10(tokens.decimals) - toFloat64(transfers.amount_raw))
    > 1e-6 * toFloat64(transfers.amount_raw)
