"""Progress bars and warnings, on stderr."""

import threading
from collections import Counter
from collections.abc import Callable
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeRemainingColumn

from rara_assets.core.reporter import Reporter

_LINES_SHOWN = 20  # of each level


class TerminalReporter(Reporter):
    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
        self._bars = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            disable=not self._console.is_terminal,
        )
        self._tasks: dict[str, TaskID] = {}
        self._totals: Counter[str] = Counter()
        self._lines: Counter[str] = Counter()
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        self._bars.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bars.disable:
            self._bars.stop()
        if hidden := sum(max(0, count - _LINES_SHOWN) for count in self._lines.values()):
            self._console.print(
                f"{hidden} more messages are in the table job_run_logs, and in Dagster's log."
            )

    def log(self, level: str, message: str) -> None:
        with self._lock:
            self._lines[level] += 1
            if self._lines[level] <= _LINES_SHOWN:
                self._console.print(f"{level}: {message}", style="red" if level == "error" else "yellow")

    def progress(self, description: str, total: int | None) -> Callable[[int], None]:
        with self._lock:
            if description not in self._tasks:
                self._tasks[description] = self._bars.add_task(description, total=None)
            task = self._tasks[description]
            if total is not None:
                self._totals[description] += total
                self._bars.update(task, total=self._totals[description])
        return lambda amount: self._bars.advance(task, amount)
