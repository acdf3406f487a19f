"""
Extracts what the project wants and the lake lacks, up to the last final block.

For a backfill, trigger it with a range of blocks or of days. The range stays wanted, so later runs fill whatever this one leaves.
"""

import os

from airflow.sdk import DAG, Context, CronTriggerTimetable, Param
from ethlake_tasks import DAG_OPTIONS, LAKE, extract, report_failures, task

# Of the provider's budget. The rest is for eth_audit.
SHARE = 0.9

BACKFILL = {
    "blocks": Param(
        None,
        type=["null", "string"],
        maxLength=1000,
        title="Blocks",
        description="Such as 18M:18.1M. The end is exclusive.",
    ),
    "first_day": Param(
        None, type=["null", "string"], format="date", title="First day", description="UTC. Instead of blocks."
    ),
    "last_day": Param(
        None,
        type=["null", "string"],
        format="date",
        title="Last day",
        description="Included. Without it, up to now.",
    ),
}


def backfill(context: Context) -> dict[str, str | None]:
    return {name.replace("_", "-"): context["params"][name] for name in BACKFILL}


schedule = CronTriggerTimetable(
    os.environ.get("ETHLAKE_SCHEDULE") or "@hourly", timezone="UTC", run_immediately=True
)

with DAG("eth_to_s3", schedule=schedule, params=BACKFILL, doc_md=__doc__, **DAG_OPTIONS) as eth_to_s3:
    plan = task("plan", share=SHARE, flags=backfill)
    # Blocks that the node cannot give fail the run, but must not keep the others from the marts.
    reconcile = task("reconcile", share=SHARE, trigger_rule="all_done")
    extract("extract", plan, SHARE) >> reconcile
    publish = task("publish", share=SHARE, outlets=[LAKE], trigger_rule="all_done")
    extract("extract_found", reconcile, SHARE) >> publish >> task("receipts", share=SHARE, outlets=[LAKE])
    report_failures(eth_to_s3)
