"""Sends the staleness alert, and any that could not be delivered. It is apart, so that a stuck run cannot hold it up."""

from airflow.sdk import DAG, CronTriggerTimetable
from ethlake_tasks import DAG_OPTIONS, report_failures, task

schedule = CronTriggerTimetable("45 * * * *", timezone="UTC")

with DAG("eth_watch", schedule=schedule, doc_md=__doc__, **DAG_OPTIONS) as eth_watch:
    task("watch")
    report_failures(eth_watch)
