select
    pending_receipt_blocks,
    pending_trade_blocks
from analytics.pipeline_health
