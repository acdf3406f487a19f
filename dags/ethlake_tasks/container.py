"""Runs a step in a container of the task image."""

import os
from typing import Any

from airflow.providers.docker.exceptions import DockerContainerFailedException
from airflow.providers.docker.operators.docker import DockerOperator
from airflow.sdk import Context
from docker.types import Mount

from ethlake_tasks.step import Step


class ContainerStep(Step, DockerOperator):
    def __init__(self, **kwargs: Any) -> None:
        container: dict[str, Any] = {
            "image": os.environ["ETHLAKE_IMAGE"],
            "network_mode": os.environ.get("ETHLAKE_NETWORK"),
            "mounts": [
                Mount.parse_mount_string(mount) for mount in os.environ.get("ETHLAKE_MOUNTS", "").split()
            ],
            "extra_hosts": {"host.docker.internal": "host-gateway"},
            # The default binds a folder that exists only in the scheduler's own container.
            "mount_tmp_dir": False,
            "auto_remove": "force",
            "labels": {"ethlake.task": "true"},
            "xcom_all": True,
        }
        super().__init__(**(kwargs | container))

    def run_cli(self, arguments: list[str], context: Context) -> tuple[bool, list[str]]:
        self.command = ["ethlake", *arguments]
        try:
            return True, list(DockerOperator.execute(self, context) or [])
        except DockerContainerFailedException as failure:
            return False, [str(line) for line in failure.logs or []]
