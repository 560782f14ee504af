"""Times a job in a process whose libraries are already loaded, so that start-up does not hide growth."""

import multiprocessing
import os
import pkgutil
import resource
import shlex
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from tabulate import tabulate

from rara_assets import cli

_LOADED = [
    *("pandas", "pyarrow.parquet", "psycopg2", "rara_assets.lake", "rara_assets.datasets.reading"),
    *("rara_assets.orchestration.launch", "rara_assets.tables.pipeline"),
    *("rara_assets.orchestration.sensors", "rara_assets.orchestration.alerts"),
    *("rara_assets.upkeep.backup", "rara_assets.upkeep.verify", "benchmarks.growth_million"),
    *(module.name for module in pkgutil.iter_modules(cli.__path__, "rara_assets.cli.")),
    *(f"rara_assets.providers.{name}.provider" for name in ("alpaca", "finra", "fred", "sec")),
]


class Cost(NamedTuple):
    seconds: float
    peak_mb: float


class Line(NamedTuple):
    name: str
    growth: int  # of the job itself
    smaller: Sequence[Cost]
    larger: Sequence[Cost]


def measure(prepare: str, *arguments: object) -> Cost:
    """`prepare` names a function that is not timed, and gives the job."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_LOADED)
    with ProcessPoolExecutor(1, context) as pool:
        return pool.submit(_measure_here, prepare, arguments, os.environ.get("PYTHONPATH", "")).result()


def _measure_here(prepare: str, arguments: Sequence[object], python_path: str) -> Cost:
    os.environ["PYTHONPATH"] = python_path  # the fork server may be older than it
    sys.path += python_path.split(os.pathsep)
    job = pkgutil.resolve_name(f"benchmarks.{prepare}")(*arguments)
    started = time.perf_counter()
    job()
    seconds, peak = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Cost(seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024))


def command(root: Path, line: str, exit_code: int = 0) -> Callable[[], None]:
    def job() -> None:
        with Path(os.devnull).open("w") as nowhere, tempfile.TemporaryFile("w+") as errors:
            os.dup2(nowhere.fileno(), 1)
            os.dup2(errors.fileno(), 2)
            ended = cli.main(["--home", str(root), *shlex.split(line)], "rara", standalone_mode=False)
            sys.stdout.flush()
            if (ended or 0) != exit_code:
                errors.seek(0)
                raise RuntimeError(f"`rara {line}` ended with {ended}: {errors.read()}")

    return job


def show(title: str, sizes: tuple[str, str], lines: Sequence[Line]) -> None:
    rows = []
    for line in lines:
        smaller, larger = (
            Cost(statistics.median(cost.seconds for cost in costs), max(cost.peak_mb for cost in costs))
            for costs in (line.smaller, line.larger)
        )
        rows.append((line.name, *smaller, *larger, larger.seconds / smaller.seconds, line.growth))
    headers = ["", *(f"{size}: {unit}" for size in sizes for unit in ("s", "MB")), "ratio", "the job's"]
    table = tabulate(rows, headers, "github", floatfmt=("", ".3f", ".0f", ".3f", ".0f", ".1f", ""))
    print(f"\n{title}\n\n{table}", flush=True)
