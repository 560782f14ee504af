"""FINRA short volume. RARA fetches the files over loopback HTTP; the peers read them from disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

import exchange_calendars

from benchmarks.harness import Bench, Contender, Timing, Trial, query, rara_home, run
from rara_assets.testing.finra import FinraStandIn, file_name
from rara_assets.testing.synthetic.finra import daily_file

SUMS = """SELECT count(*), sum(short_volume), sum(short_exempt_volume), sum(total_volume),
              sum(hashtext(trade_date || symbol || market || short_volume)) FROM {}short_sale_volume_daily"""


def write_files(bench: Bench) -> tuple[Path, list[date]]:
    sessions = exchange_calendars.get_calendar("XNYS", start="2025-01-02").sessions
    days = [session.date() for session in sessions[: 250 if bench.large else 20]]
    folder = bench.folder / "files"
    folder.mkdir()
    for day in days:
        (folder / file_name(day)).write_bytes(daily_file(day, seed=bench.seed))
    return folder, days


def backfill(bench: Bench) -> tuple[str, list[Timing]]:
    files, days = write_files(bench)

    @contextmanager
    def rara(folder: Path) -> Iterator[Trial]:
        with bench.database() as url, FinraStandIn.from_folder(files) as finra:
            command = rara_home(
                folder, url, f'[finra]\nbase_url = "{finra.url}"\nrequests_per_second = 10000'
            )
            yield Trial(
                [*command, "sync", "finra", "--from", days[0], "--to", days[-1]],
                lambda: query(url, SUMS.format("")),
            )

    @contextmanager
    def dlt(folder: Path) -> Iterator[Trial]:
        with bench.database() as url:
            command = [*bench.peer("dlt", "dlt_finra.py"), url, folder, files]
            run([*command, "--create"])
            yield Trial(command, lambda: query(url, SUMS.format("peer.")))

    contenders = [Contender("RARA", rara), Contender("dlt tuned, keyed table alone", dlt)]
    return f"FINRA backfill, {len(days)} days of 11,300 rows", bench.compare(contenders)
