"""From a task to the CLI's arguments, and from its output to the task's outcome."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from airflow.sdk import BaseOperator, Context
from airflow.sdk.exceptions import AirflowException, AirflowFailException, AirflowSkipException

RESULT_PREFIX = "ETHLAKE_RESULT "

type Flags = dict[str, Any]


class Step(BaseOperator):
    """Nothing is templated, and the CLI reads its own settings, so no secret passes through Airflow."""

    template_fields: Sequence[str] = ()

    def __init__(
        self,
        *,
        step: str,
        share: float | None = None,
        window: str | None = None,
        flags: Callable[[Context], Flags] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.step = step
        self.share = share
        self.window = window
        self.flags = flags

    def run_cli(self, arguments: list[str], context: Context) -> tuple[bool, list[str]]:
        """Gives whether the command succeeded, and the lines that it printed."""
        raise NotImplementedError

    def execute(self, context: Context) -> list[str] | None:
        flags = {"share": self.share, "blocks": self.window, **(self.flags(context) if self.flags else {})}
        # With the equals sign, no value can pass for another flag.
        given = [f"--{name}={value}" for name, value in flags.items() if value]
        succeeded, lines = self.run_cli(["task", self.step, *given], context)

        results = [
            json.loads(line.removeprefix(RESULT_PREFIX)) for line in lines if line.startswith(RESULT_PREFIX)
        ]
        result = results[-1] if results else {}
        if not succeeded or not results:
            errors = [line for line in lines if line.startswith("Error: ")]
            failure = AirflowFailException if result.get("isFinal") else AirflowException
            raise failure(errors[-1] if errors else f"ethlake task {self.step} was cut short")
        if "skipped" in result:
            raise AirflowSkipException(result["skipped"])
        windows: list[str] | None = result.get("windows")
        return windows
