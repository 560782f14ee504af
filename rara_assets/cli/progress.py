"""Progress bars and warnings, on stderr."""

import sys
import threading
from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING, Self

import click

from rara_assets.core.reporter import Reporter

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_LINES_SHOWN = 20  # of each level


def _new_bars() -> "Progress":
    """Only a terminal pays for loading rich."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True, markup=False, highlight=False, soft_wrap=True),
        transient=True,
        redirect_stdout=False,
    )


class TerminalReporter(Reporter):
    def __init__(self) -> None:
        self._bars = _new_bars() if sys.stderr.isatty() else None
        self._tasks: dict[str, TaskID] = {}
        self._totals: Counter[str] = Counter()
        self._lines: Counter[str] = Counter()
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        if self._bars:
            self._bars.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bars:
            self._bars.stop()
        if hidden := sum(max(0, count - _LINES_SHOWN) for count in self._lines.values()):
            self._print(f"{hidden} more messages are in the table job_run_logs, and in Dagster's log.")

    def log(self, level: str, message: str) -> None:
        if level == "info":
            return
        with self._lock:
            self._lines[level] += 1
            if self._lines[level] <= _LINES_SHOWN:
                self._print(f"{level}: {message}", "red" if level == "error" else "yellow")

    def progress(self, description: str, total: int | None) -> Callable[[int], None]:
        if (bars := self._bars) is None:
            return super().progress(description, total)
        with self._lock:
            if description not in self._tasks:
                self._tasks[description] = bars.add_task(description, total=None)
            task = self._tasks[description]
            if total is not None:
                self._totals[description] += total
                bars.update(task, total=self._totals[description])
        return lambda amount: bars.advance(task, amount)

    def _print(self, line: str, colour: str | None = None) -> None:
        if self._bars:
            self._bars.console.print(line, style=colour)
        else:
            click.echo(line, err=True)
