import os
from datetime import UTC, datetime, timedelta
from typing import Any

from airflow.sdk import DAG, Asset, BaseOperator, Context
from airflow.sdk.definitions.mappedoperator import MappedOperator
from airflow.sdk.exceptions import AirflowFailException

from ethlake_tasks.process import ProcessStep
from ethlake_tasks.step import Flags, Step

LAKE = Asset("ethlake_lake")
PARALLEL_EXTRACTS = 4

DAG_OPTIONS: dict[str, Any] = {
    "start_date": datetime(2025, 1, 1, tzinfo=UTC),
    # Each run takes on all that is missing, so one at a time is enough and none needs catching up.
    "catchup": False,
    "max_active_runs": 1,
    # Airflow's own backfill would make a green run for each past hour, and fetch none of those hours' blocks.
    "allowed_run_types": ["scheduled", "asset_triggered", "manual", "operator_triggered"],
    "tags": {"ethlake"},
    "default_args": {
        "owner": "ethlake",
        # Finished work is kept, so a retry goes on from where the last try ended.
        "retries": 4,
        "retry_delay": timedelta(seconds=10),
        "retry_exponential_backoff": 3,
        "execution_timeout": timedelta(hours=6),
        # A step that had nothing to do must not keep the next from looking.
        "trigger_rule": "none_failed",
    },
}


def operator() -> type[Step]:
    if not os.environ.get("ETHLAKE_IMAGE"):
        return ProcessStep
    # Here, so that an Airflow with no Docker provider can run the DAGs too.
    from ethlake_tasks.container import ContainerStep

    return ContainerStep


def task(step: str, **options: Any) -> BaseOperator:
    return operator()(task_id=step, step=step, **options)


def extract(task_id: str, windows: BaseOperator, share: float) -> MappedOperator:
    """One task for each window that `windows` gives. Together they use `share` of the provider's budget."""
    return (
        operator()
        .partial(
            task_id=task_id,
            step="extract",
            share=share / PARALLEL_EXTRACTS,
            max_active_tis_per_dag=PARALLEL_EXTRACTS,
            map_index_template="{{ task.window }}",
        )
        .expand(window=windows.output)
    )


def what_failed(context: Context) -> Flags:
    return {"about": f"A task of {context['dag'].dag_id} failed in the run {context['run_id']}"}


def fail_the_run(*_: object) -> None:
    raise AirflowFailException("Another task of this run has failed")


def report_failures(of: DAG) -> None:
    """Adds a task that sends the failure alert. A run's state is that of its last tasks, so it then fails too."""
    others = list(of.tasks)
    others >> task(
        "failure", flags=what_failed, trigger_rule="one_failed", retries=2, post_execute=fail_the_run
    )
