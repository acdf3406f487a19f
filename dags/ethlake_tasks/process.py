"""Runs a step as a process on the worker."""

import os
import subprocess
from pathlib import Path

from airflow.sdk import Context

from ethlake_tasks.step import Step

BESIDE_THE_DAGS = Path(__file__).parents[2] / "dist" / "ethlake.js"


class ProcessStep(Step):
    process: subprocess.Popen[str] | None = None

    def run_cli(self, arguments: list[str], context: Context) -> tuple[bool, list[str]]:
        self.process = subprocess.Popen(
            ["node", os.environ.get("ETHLAKE_CLI") or BESIDE_THE_DAGS, *arguments],
            cwd=os.environ.get("ETHLAKE_FOLDER") or None,
            env={name: value for name, value in os.environ.items() if not name.startswith("AIRFLOW")},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        self.log.info("Process %s runs: ethlake %s", self.process.pid, " ".join(arguments))
        lines = []
        for line in self.process.stdout or ():
            lines.append(line.rstrip())
            self.log.info("%s", lines[-1])
        return self.process.wait() == 0, lines

    def on_kill(self) -> None:
        if self.process:
            self.process.terminate()
