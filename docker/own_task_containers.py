"""Runs the scheduler, and removes its tasks' containers when it starts and stops. Compose does not know of them."""

import signal
import subprocess
import sys
from contextlib import suppress

from docker.client import from_env
from docker.errors import APIError


def remove_task_containers() -> None:
    engine = from_env().api
    for container in engine.containers(all=True, filters={"label": "ethlake.task"}):
        # Its own task may be removing it too.
        with suppress(APIError):
            engine.remove_container(container["Id"], force=True)


def stop(*_: object) -> None:
    scheduler.terminate()
    remove_task_containers()


remove_task_containers()
scheduler = subprocess.Popen(sys.argv[1:])
signal.signal(signal.SIGTERM, stop)
sys.exit(scheduler.wait())
