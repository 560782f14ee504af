"""What Dagster adds to a backfill of 2,500 FINRA days: from the UI's request to the run's recorded end.

The CPU seconds of the UI's path are not shown, as the work is done by the processes of `rara up`.
"""

import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

import exchange_calendars

from benchmarks.harness import PEERS, Bench, Contender, Timing, Trial, query, rara_home
from rara_assets.testing.finra import FinraStandIn, file_name
from rara_assets.testing.synthetic.finra import daily_file

DAYS = 2500
FACILITY = "FNSQ"  # the consolidated file has fewer days
SUMS = "SELECT count(DISTINCT trade_date), count(*), sum(short_volume) FROM short_sale_volume_daily"


def write_files(folder: Path, rows: int, seed: int) -> list[date]:
    sessions = exchange_calendars.get_calendar("XNYS", start="2015-01-02").sessions
    days = [session.date() for session in sessions[:DAYS]]
    lines = daily_file(days[0], rows, seed).split(b"\r\n")
    one_market = [line.rpartition(b"|")[0] + b"|Q" for line in lines[1:-2]]
    model = b"\r\n".join([lines[0], *one_market, *lines[-2:]])
    folder.mkdir()
    for day in days:
        content = model.replace(f"\n{days[0]:%Y%m%d}|".encode(), f"\n{day:%Y%m%d}|".encode())
        (folder / file_name(day, FACILITY)).write_bytes(content)
    return days


def backfill(bench: Bench) -> tuple[str, list[Timing]]:
    """The large files are of real size. The small ones leave little but Dagster's own cost."""
    files, rows = bench.folder / "files", 11_300 if bench.large else 100
    days = write_files(files, rows, bench.seed)

    @contextmanager
    def home(folder: Path) -> Iterator[tuple[str, list[object]]]:
        with bench.database() as url, FinraStandIn.from_folder(files) as finra:
            settings = (
                f'[finra]\nbase_url = "{finra.url}"\nrequests_per_second = 10000\nstart = {days[0]}\n'
                f'facilities = ["{FACILITY}"]\nunattended = false\n'
            )
            yield url, rara_home(folder, url, settings)

    @contextmanager
    def without_dagster(folder: Path) -> Iterator[Trial]:
        with home(folder) as (url, _):
            command = [sys.executable, PEERS / "bare_backfill.py", folder, days[0], days[-1]]
            yield Trial(command, lambda: query(url, SUMS))

    @contextmanager
    def from_the_ui(folder: Path) -> Iterator[Trial]:
        with home(folder) as (url, rara), socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
            free.close()
            command = [*map(str, rara), "up", "--port", str(port)]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as up:
                try:
                    next(line for line in up.stdout or () if "Dagster is at" in line)
                    yield Trial(
                        [sys.executable, PEERS / "ui_backfill.py", port, url, *days], lambda: query(url, SUMS)
                    )
                finally:
                    up.terminate()

    contenders = [Contender("RARA without Dagster", without_dagster), Contender("From the UI", from_the_ui)]
    return f"FINRA backfill, {DAYS:,} partitions of {rows:,} rows", bench.compare(contenders)
