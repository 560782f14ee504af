"""FINRA short volume and XBRL facts into a keyed PostgreSQL table.

RARA fetches FINRA's files over loopback HTTP and imports the facts. The peers read both from disk.
"""

import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl
import psycopg

from benchmarks import table_inputs
from benchmarks.harness import Bench, Contender, Result, Trial, query, rara_home, run
from rara_assets.testing.finra import FinraStandIn

_FINRA_SETTINGS = '[finra]\nbase_url = "{}"\nrequests_per_second = 10000'


@dataclass(frozen=True)
class Load:
    title: str
    table: str
    row: str  # an expression over all of a row's values
    files: Path
    arguments: list[object]

    def digest(self, url: str, schema: str = "public", where: str = "true") -> object:
        return query(
            url, f"SELECT count(*), sum(hashtext({self.row})) FROM {schema}.{self.table} WHERE {where}"
        )


def _finra(bench: Bench, count: int | None = None) -> Load:
    (files := bench.folder / "files").mkdir()
    days = table_inputs.write_finra_days(files, count or (250 if bench.large else 20), bench.seed)
    return Load(
        f"FINRA, {len(days)} days of 11,300 rows",
        "short_sale_volume_daily",
        "concat(trade_date, symbol, market, short_volume, short_exempt_volume, total_volume)",
        files,
        ["sync", "finra", "--from", days[0], "--to", days[-1]],
    )


def _facts(bench: Bench) -> Load:
    (files := bench.folder / "files").mkdir()
    companies = 100 if bench.large else 10
    table_inputs.write_company_facts(files, companies, bench.seed)
    return Load(
        f"XBRL, {companies * table_inputs.FACTS_PER_COMPANY:,} facts",
        "xbrl_facts",
        "concat(cik, concept, unit, period_start, period_end, accession, trim_scale(value), filed, frame)",
        files,
        ["import", "sec", files],
    )


@contextmanager
def _rara(bench: Bench, load: Load, folder: Path) -> Iterator[tuple[str, list[object]]]:
    with bench.database() as url, FinraStandIn.from_folder(load.files) as finra:
        yield url, [*rara_home(folder, url, _FINRA_SETTINGS.format(finra.url)), *load.arguments]


@contextmanager
def _peer(bench: Bench, load: Load, way: str, folder: Path) -> Iterator[tuple[str, list[object]]]:
    with bench.database() as url:
        command = [*bench.peer("tables", "load_table.py"), way, load.table, url, folder, load.files]
        run([*command, "--create"])
        yield url, command


def _fresh(bench: Bench, load: Load, name: str, way: str | None = None) -> Contender:
    @contextmanager
    def prepare(folder: Path) -> Iterator[Trial]:
        with _peer(bench, load, way, folder) if way else _rara(bench, load, folder) as (url, command):

            def outcome() -> object:
                if way == "dlt-outputs":
                    _check_files(load, url, folder / "files/peer")
                return load.digest(url, "peer" if way else "public")

            yield Trial(command, outcome)

    return Contender(name, prepare)


def _check_files(load: Load, url: str, folder: Path) -> None:
    ((stored,),) = query(url, f"SELECT count(*) FROM peer.{load.table}")
    scans = [pl.scan_ndjson(folder / "jsonl/*")]
    scans += [] if load.table == "xbrl_facts" else [pl.scan_parquet(folder / "parquet/*")]
    if any(scan.select(pl.len()).collect().item() != stored for scan in scans):
        raise SystemExit("dlt's files lack rows of its table.")


def _floor(bench: Bench, load: Load) -> Contender:
    """Our own rows, already encoded, in one COPY into our own table."""
    encoded = bench.folder / "rows.pgcopy"
    (seed := bench.folder / "seed").mkdir()
    with (
        _rara(bench, load, seed) as (url, command),
        psycopg.connect(url) as connection,
        encoded.open("wb") as file,
    ):
        run(command)
        ((key,),) = query(
            url,
            f"""SELECT substring(pg_get_constraintdef(oid) FROM '\\((.*)\\)') FROM pg_constraint
                WHERE conrelid = '{load.table}'::regclass AND contype IN ('p', 'u')""",
        )
        with connection.cursor().copy(f"COPY (TABLE {load.table} ORDER BY {key}) TO STDOUT BINARY") as copy:
            file.writelines(copy)

    @contextmanager
    def prepare(folder: Path) -> Iterator[Trial]:
        with _rara(bench, load, folder) as (url, _):
            command = [*bench.peer("tables", "bare_copy.py"), url, load.table, encoded]
            yield Trial(command, partial(load.digest, url))

    return Contender("one bare COPY (the floor)", prepare)


def _against_tuned(make: Callable[[Bench], Load], bench: Bench) -> Result:
    load = make(bench)
    contenders = [
        _fresh(bench, load, "RARA"),
        _fresh(bench, load, "dlt tuned, keyed table alone", "dlt-table"),
        _fresh(bench, load, "dlt tuned, same outputs", "dlt-outputs"),
        _floor(bench, load),
    ]
    return load.title, bench.compare(contenders)


def _against_usual(make: Callable[[Bench], Load], bench: Bench) -> Result:
    load = make(bench)
    contenders = [
        _fresh(bench, load, "RARA"),
        _fresh(bench, load, "pandas with an SQLAlchemy upsert", "pandas"),
        _fresh(bench, load, "dlt with dicts", "dlt-dicts"),
    ]
    return load.title, bench.compare(contenders)


def _again(make: Callable[[Bench], Load], bench: Bench) -> Result:
    load, contenders = make(bench), []
    row_versions = f"SELECT sum(hashtext(concat(xmin, ctid))) FROM {load.table}"
    with ExitStack() as loaded:
        for name, way in (("RARA", None), ("dlt tuned, keyed table alone", "dlt-table")):
            (folder := bench.folder / str(way)).mkdir()
            url, command = loaded.enter_context(
                _peer(bench, load, way, folder) if way else _rara(bench, load, folder)
            )
            run(command)
            contenders.append(
                _standing(name, Trial(command, partial(load.digest, url, "peer" if way else "public")))
            )
            if not way:
                ours, before = url, query(url, row_versions)
                if "sync" in load.arguments:  # which by itself asks for no day that is held
                    refetching = Trial([*command, "--refetch"], partial(load.digest, url))
                    contenders.append(_standing("RARA, fetching every file again", refetching))
        timings = bench.compare(contenders)
        if query(ours, row_versions) != before:
            raise SystemExit("RARA rewrote a row.")
    return f"{load.title}, the same input again", timings


def _standing(name: str, trial: Trial) -> Contender:
    @contextmanager
    def prepare(_: Path) -> Iterator[Trial]:
        yield trial

    return Contender(name, prepare)


def one_more_day(bench: Bench) -> Result:
    """Each trial adds the next day, to a table that was filled beforehand or to one that starts empty."""
    load, earlier_days = _finra(bench, 20), 2213 if bench.large else 221
    days = sorted(file.stem[-8:] for file in load.files.iterdir())
    with ExitStack() as homes:
        contenders = []
        for name, count in (
            (f"RARA, into {earlier_days * 11_300:,} rows", earlier_days),
            ("RARA, into none", 0),
        ):
            (folder := bench.folder / str(count)).mkdir()
            url, command = homes.enter_context(_rara(bench, load, folder))
            _fill(url, count)
            contenders.append(Contender(name, partial(_next_day, load, url, command[:-4], iter(days))))
        return "FINRA, one more day", bench.compare(contenders)


@contextmanager
def _next_day(load: Load, url: str, sync: list[object], days: Iterator[str], _: Path) -> Iterator[Trial]:
    day = next(days)
    yield Trial([*sync, "--from", day, "--to", day], partial(load.digest, url, where=f"trade_date = '{day}'"))


def _fill(url: str, days: int) -> None:
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(
            """INSERT INTO short_sale_volume_daily
               SELECT date '2024-12-31' - %s + day, lpad(symbol::text, 6, '0'), 'CNMS', 123456.123456, 0,
                   345678.345678, 0.357, 'B,Q,N', now(), 'finra', repeat('r', 52), repeat('p', 53),
                   repeat('0', 64), now()
               FROM generate_series(1, %s) day, LATERAL generate_series(1, 11300 + 0 * day) symbol""",
            [days, days],
        )
        connection.execute("VACUUM ANALYZE short_sale_volume_daily")


def long_backfill(bench: Bench) -> Iterator[Result]:
    """Once each, for the peak memory."""
    for days in (180, 1800) if bench.large else (18, 180):
        load = _finra(bench, days)
        yield f"{load.title}, one run", bench.compare([_fresh(bench, load, "RARA")], repeats=1)
        shutil.rmtree(load.files)


def verify(bench: Bench) -> Result:
    load = _finra(bench)
    (folder := bench.folder / "home").mkdir()
    with _rara(bench, load, folder) as (_, command):
        run(command)
        checksums = ["find", folder / "data", "-type", "f", "-exec", "sha256sum", "{}", "+"]
        contenders = [
            _standing("rara verify", Trial([*command[: -len(load.arguments)], "verify"], None)),
            _standing("sha256sum over the same files", Trial(checksums, None)),
        ]
        return f"{load.title}, verified", bench.compare(contenders)


finra, facts = partial(_against_tuned, _finra), partial(_against_tuned, _facts)
finra_usual, facts_usual = partial(_against_usual, _finra), partial(_against_usual, _facts)
finra_again, facts_again = partial(_again, _finra), partial(_again, _facts)
