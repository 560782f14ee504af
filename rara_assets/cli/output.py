"""Prints results on stdout, and progress and warnings on stderr."""

import shlex
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Self

import click
import msgspec

from rara_assets.contracts.text import printable
from rara_assets.home import Home
from rara_assets.runs.run import Reporter

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_LINES_SHOWN = 20  # of each log level
_ENCODER = msgspec.json.Encoder(decimal_format="number", enc_hook=str)


def print_json(value: object) -> None:
    click.echo(msgspec.json.format(_ENCODER.encode(value)))


def print_json_rows(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Print an array of objects as the rows arrive. Decimals are numbers with all their digits."""
    opening = b"[\n"
    for row in rows:
        finite = (None if isinstance(each, Decimal) and not each.is_finite() else each for each in row)
        sys.stdout.buffer.write(opening + _ENCODER.encode(dict(zip(columns, finite, strict=True))))
        opening = b",\n"
    sys.stdout.buffer.write(b"[]\n" if opening == b"[\n" else b"\n]\n")
    sys.stdout.buffer.flush()


def as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds").replace("+00:00", "Z")
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, dict | list):
        return _ENCODER.encode(value).decode()
    return printable(str(value))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    from tabulate import tabulate

    listed = list(rows)
    is_number = [
        any(type(row[index]) in (int, float, Decimal) for row in listed[:100])
        for index in range(len(columns))
    ]
    alignment = ["right" if each else "left" for each in is_number] if listed else None
    cells = [[as_text(value) for value in row] for row in listed]
    click.echo(tabulate(cells, columns, disable_numparse=True, colalign=alignment))


def print_fields(fields: dict[str, object], indent: int = 2) -> None:
    width = max(map(len, fields), default=0)
    for name, value in fields.items():
        if value is not None:
            click.echo(f"{' ' * indent}{name:<{width}}  {as_text(value)}")


def as_dates(first: date | None, last: date | None) -> str:
    return as_text(first) if first == last else f"{first} to {last}"


def as_size(size: float) -> str:
    for unit in ("B", "kB", "MB", "GB"):
        if size < 999.5:  # which three digits would round to 1000
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{size:.3g} TB"


def command_for(home: Home) -> str:
    """Return the command that runs rara on this home from the current folder."""
    return "rara" if Home().root == home.root else f"rara --home {shlex.quote(str(home.root))}"


def _new_bars() -> "Progress":
    """Make the progress bars. They import rich, which only a terminal needs."""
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
