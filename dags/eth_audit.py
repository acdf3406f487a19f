"""Runs `ethlake verify --repair` on the next 200,000 stored blocks each day, and starts over after the last."""

from airflow.sdk import DAG, CronTriggerTimetable
from ethlake_tasks import DAG_OPTIONS, report_failures, task

schedule = CronTriggerTimetable("30 3 * * *", timezone="UTC")

with DAG("eth_audit", schedule=schedule, doc_md=__doc__, **DAG_OPTIONS) as eth_audit:
    task("audit", share=0.1)
    report_failures(eth_audit)
