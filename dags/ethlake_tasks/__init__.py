"""What the DAGs are made of. Every task is one `ethlake task` command."""

from ethlake_tasks.factory import DAG_OPTIONS, LAKE, extract, report_failures, task

__all__ = ["DAG_OPTIONS", "LAKE", "extract", "report_failures", "task"]
