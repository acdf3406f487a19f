select
    dataset,
    check,
    is_passed,
    files,
    blocks
from {{ source('eth_raw', 'checks') }}
