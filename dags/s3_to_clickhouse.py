"""Loads what is new in the lake, builds and tests the dbt models, and sends the alerts that are due."""

from airflow.sdk import DAG
from ethlake_tasks import DAG_OPTIONS, LAKE, report_failures, task

# The Asset only wakes this DAG. What is new follows from the lake's manifests.
with DAG("s3_to_clickhouse", schedule=[LAKE], doc_md=__doc__, **DAG_OPTIONS) as s3_to_clickhouse:
    task("load") >> task("transform") >> task("alerts")
    report_failures(s3_to_clickhouse)
