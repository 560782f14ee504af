"""Checks a source's raw objects, state files, staging files and quarantine."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import msgspec
from psycopg.rows import dict_row

from rara_assets.contracts import clock, paths
from rara_assets.contracts.sidecar import Sidecar, decode_sidecar
from rara_assets.contracts.states import Mode
from rara_assets.database.connections import Connection, Row, lock, raw_lock_group, rows, staging_lock_group
from rara_assets.home import Home
from rara_assets.providers.registry import is_provider
from rara_assets.raw import loose_checkpoints, raw_objects, recovery
from rara_assets.runs import job_runs
from rara_assets.runs.source import RESTORE, Fault, FaultKind, damage, rebuild_command
from rara_assets.storage.disk import Disk
from rara_assets.tables import derived

Checked = Callable[[int], None]  # hears the size of each file that was read


def sidecar_bytes(stored: str) -> bytes:
    """The file, from the catalog's copy."""
    return msgspec.json.format(stored.encode()) + b"\n"


def damaged_objects(
    home: Home, source: str, checked: Checked, *, payloads: bool = True
) -> Iterator[tuple[Sidecar, str | None, str | None]]:
    """Each with what is wrong with its payload, and with its sidecar."""

    def look(row: Row) -> tuple[Row, str | None, str | None]:
        try:
            is_same = (home.root / paths.sidecar(row["path"])).read_bytes() == sidecar_bytes(row["sidecar"])
            of_sidecar = None if is_same else "is not as it was written"
        except FileNotFoundError:
            of_sidecar = "is missing"
        return row, damage(home.disk.sha256(row["path"]), row["sha256"]) if payloads else None, of_sidecar

    query = """SELECT raw_path AS path, sha256, payload_bytes, sidecar::text FROM raw_objects
               WHERE source = %s ORDER BY sequence"""
    for row, of_payload, of_sidecar in in_threads(look, streamed(home, query, [source])):
        checked(row["payload_bytes"])
        checked(len(row["sidecar"]))
        if of_payload or of_sidecar:
            yield decode_sidecar(row["sidecar"], row["path"]), of_payload, of_sidecar


def sound_twin(disk: Disk, connection: Connection, sidecar: Sidecar) -> str | None:
    """Another version of the object that still has the same bytes, as A, B, A leaves."""
    versions = raw_objects.versions(connection, sidecar.source, [sidecar.object_key])[sidecar.object_key]
    twins = (raw.sidecar.raw_path for raw in versions if raw.sidecar.sha256 == sidecar.sha256)
    return next((path for path in twins if disk.sha256(path) == sidecar.sha256), None)


def raw_faults(home: Home, source: str, checked: Checked) -> Iterator[Fault]:
    with home.database.connect() as connection:
        # The document lane checks the payloads of its own pages.
        found = damaged_objects(home, source, checked, payloads=is_provider(source))
        for sidecar, of_payload, of_sidecar in found:
            if of_payload:
                mend = _mend_of_payload(home, connection, sidecar)
                yield Fault(FaultKind.RAW, source, sidecar.raw_path, of_payload, mend)
            if of_sidecar:
                mend = rebuild_command(source, sidecar.logical_date)
                yield Fault(FaultKind.SIDECAR, source, paths.sidecar(sidecar.raw_path), of_sidecar, mend)
        yield from _broken_links(connection, source)
        yield from _unfinished(home, connection, source)


def _mend_of_payload(home: Home, connection: Connection, sidecar: Sidecar) -> str:
    source, day = sidecar.source, sidecar.logical_date
    if sound_twin(home.disk, connection, sidecar):
        return rebuild_command(source, day)
    # A provider can only have the newest version, and only an object of one day is asked for again as it was.
    is_of_one_day = sidecar.checkpoints and all(
        (each.first_date, each.last_date) == (day, day) for each in sidecar.checkpoints
    )
    is_newest = not raw_objects.outdated(connection, source, [sidecar.sequence])
    if sidecar.mode is not Mode.IMPORT and is_of_one_day and is_newest:
        return f"sync {source} --from {day} --to {day} --refetch"
    return RESTORE


def _broken_links(connection: Connection, source: str) -> Iterator[Fault]:
    found = connection.execute(
        """SELECT raw_path, 'follows a version ' || version - 1 || ' that is lost' FROM raw_objects own
           WHERE source = %(source)s AND version > 1 AND NOT EXISTS (
               SELECT FROM raw_objects WHERE (source, object_key, version, sha256)
                   = (own.source, own.object_key, own.version - 1, own.sidecar ->> 'previous_sha256'))
           UNION ALL
           SELECT raw_path, 'names ' || (link ->> 'raw_path') || ', which is lost' FROM raw_objects, LATERAL (
               SELECT sidecar -> 'parent' UNION ALL SELECT value FROM json_each(sidecar -> 'parts')
           ) links (link)
           WHERE source = %(source)s AND json_typeof(link) = 'object' AND NOT EXISTS (
               SELECT FROM raw_objects
               WHERE raw_path = link ->> 'raw_path' AND sha256 = link ->> 'sha256')""",
        {"source": source},
    )
    for path, problem in found.fetchall():
        yield Fault(FaultKind.LINEAGE, source, path, problem, RESTORE)


def unknown_paths(home: Home, connection: Connection, source: str) -> list[str]:
    """Raw files that the catalog lacks, and that no writer is about to commit."""
    unknown = recovery.unknown_paths(home.disk, connection, source, everywhere=True)
    if not unknown:
        return []
    with connection.transaction():
        lock(connection, raw_lock_group(source))
        still = sorted(set(unknown) - raw_objects.known_paths(connection, unknown))
        return [path for path in still if any((home.root / f).exists() for f in (path, paths.sidecar(path)))]


def _unfinished(home: Home, connection: Connection, source: str) -> Iterator[Fault]:
    """What a run that died left behind. While a run is alive, it is that run's work."""
    is_market = is_provider(source)
    if unknown := unknown_paths(home, connection, source):
        problem = "is not in the database" + (f", nor are {len(unknown) - 1:,} more" if unknown[1:] else "")
        mend = rebuild_command(source) if is_market else f"sync {source}"
        yield Fault(FaultKind.UNFINISHED, source, unknown[0], problem, mend)
    query = f"""
        SELECT min(raw_path) AS path, count(*), min(logical_date) AS first, max(logical_date) AS last
        FROM raw_objects WHERE source = %(source)s AND state = 'saved' AND NOT EXISTS (
            SELECT FROM job_runs WHERE source = %(source)s AND number IN ({job_runs.LIVE_NUMBERS}))"""
    # Asked twice, since a run can end between a query's snapshot and its look at the locks.
    (first_look,), (waiting,) = (rows(connection, query, {"source": source}) for _ in range(2))
    if waiting["count"] and waiting == first_look:
        problem = "is not loaded" + (
            f", nor are {waiting['count'] - 1:,} more" if waiting["count"] > 1 else ""
        )
        mend = rebuild_command(source, waiting["first"], waiting["last"]) if is_market else f"sync {source}"
        yield Fault(FaultKind.UNFINISHED, source, waiting["path"], problem, mend)


def state_faults(home: Home, source: str, checked: Checked) -> Iterator[Fault]:
    checks = {paths.sequence_mark(source): recovery.mark_problem}
    if is_provider(source):
        checks[paths.loose_checkpoints(source)] = loose_checkpoints.problem
    with home.database.connect() as connection:
        for path, problem_of in checks.items():
            if found := home.disk.stat(path):
                checked(found.st_size)
            if not problem_of(home.disk, connection, source):
                continue
            with connection.transaction():
                lock(connection, raw_lock_group(source))
                problem = problem_of(home.disk, connection, source)
            if problem:
                # Any rebuild mends these files, and that of one day is quick.
                mend = rebuild_command(source, clock.now().date())
                yield Fault(FaultKind.STATE, source, path, problem, mend)


def staging_faults(home: Home, source: str, checked: Checked) -> Iterator[Fault]:
    """A staging file may be missing, but not wrong."""
    query = """SELECT DISTINCT ON (path) path, xxh3, bytes FROM staging_writes
               WHERE source = %s ORDER BY path DESC, number DESC"""
    looks = in_threads(lambda row: (row, home.disk.xxh3(row["path"])), streamed(home, query, [source]))
    with home.database.connect() as connection:
        for row, found in looks:
            if found:
                checked(row["bytes"])
            if found in (None, row["xxh3"]):
                continue
            with connection.transaction():
                lock(connection, staging_lock_group(source), [row["path"]])
                (file,) = derived.staging_files(connection, "path = %s", [row["path"]])
                is_sound = home.disk.xxh3(file.path) in (None, file.xxh3)
            if not is_sound:
                mend = rebuild_command(source, file.logical_date)
                yield Fault(FaultKind.STAGING, source, file.path, "does not match its checksum", mend)


def quarantine_faults(home: Home, source: str, checked: Checked) -> Iterator[Fault]:
    """Only open entries: the files of the others may be deleted."""
    query = """SELECT path, entry.sha256, logical_date FROM quarantine entry
               LEFT JOIN raw_objects ON raw_path = origin AND raw_objects.sha256 = entry.sha256
               WHERE entry.source = %s AND entry.state = 'open'"""
    for fault, size in in_threads(partial(_of_entry, home, source), streamed(home, query, [source])):
        checked(size)
        if fault:
            yield fault


def _of_entry(home: Home, source: str, entry: Row) -> tuple[Fault | None, int]:
    if not (problem := damage(home.disk.sha256(entry["path"]), entry["sha256"])):
        return None, (home.root / entry["path"]).stat().st_size
    day = entry["logical_date"]
    mend = rebuild_command(source, day) if day and is_provider(source) else RESTORE
    return Fault(FaultKind.QUARANTINE, source, entry["path"], problem, mend), 0


T = TypeVar("T")
R = TypeVar("R")

_THREADS = min(os.cpu_count() or 1, 8)
_ITEMS_PER_TASK = 16


def in_threads(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """The results in order. Only a few items are taken ahead, so memory does not grow with their number."""
    waiting, started = iter(items), deque[Future[list[R]]]()
    with ThreadPoolExecutor(_THREADS) as pool:
        while group := list(islice(waiting, _ITEMS_PER_TASK)):
            started.append(pool.submit(lambda own: [work(each) for each in own], group))
            if len(started) > 2 * _THREADS:
                yield from started.popleft().result()
        while started:
            yield from started.popleft().result()


def streamed(home: Home, query: Any, parameters: Any = None) -> Iterator[Row]:
    """A query's rows as they arrive, from one snapshot."""
    with home.database.connect() as connection:
        yield from connection.cursor(row_factory=dict_row).stream(query, parameters, size=500)
