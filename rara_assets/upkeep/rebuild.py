"""Makes staging, tables and Parquet again from raw. It needs no network, no key and no setting."""

import contextlib
from collections.abc import Sequence
from datetime import date

from psycopg import sql

from rara_assets.contracts.errors import RaraError, TerminalError, UsageError
from rara_assets.contracts.secrets import Secrets
from rara_assets.contracts.states import Mode, Stage
from rara_assets.contracts.tables import Table
from rara_assets.database import record_tables
from rara_assets.database.connections import Connection, lock, raw_lock_group
from rara_assets.datasets import document_sources
from rara_assets.datasets.packs import DamagedPackError
from rara_assets.home import Home
from rara_assets.home.identity import Mismatch
from rara_assets.providers.registry import is_plug_in, is_provider, provider_spec
from rara_assets.raw import checks, loose_checkpoints, raw_files, raw_objects, recovery, store
from rara_assets.runs.run import Reporter, Result, Run
from rara_assets.runs.source import damage
from rara_assets.tables import derived
from rara_assets.tables.checks import recorded_partitions, stray_files
from rara_assets.upkeep.sources import held_sources, require_home


def rebuild(
    home: Home,
    sources: Sequence[str] = (),
    reporter: Reporter | None = None,
    *,
    first: date | None = None,
    last: date | None = None,
) -> list[Result]:
    """One run for each source. Rows and files that are already right are left alone."""
    if first and last and first > last:
        raise UsageError(f"The range starts on {first}, after its end on {last}. Swap the two dates.")
    require_home(home)
    home = Home(home.root, accepts={*home.accepts, Mismatch.LOST_DATABASE, Mismatch.OLDER_DATABASE})
    with home.database.connect() as connection:
        names = held_sources(home, connection, sources)
    dates, results = (first or date.min, last or date.max), []
    for name in names:
        run = Run(home, name, f"{name}_rebuild", Mode.BACKFILL, reporter=reporter)
        try:
            with run:
                (_replay if is_provider(name) else _mend_documents)(run, *dates)
        except RaraError:
            if not run.problems:
                raise  # no run began
        results.append(Result(name, run.status, run.run_id, first, last, dict(run.counts), run.cause))
    return results


def _replay(run: Run, first: date, last: date) -> None:
    from rara_assets.providers.port import Request
    from rara_assets.tables.pipeline import ingest

    home, spec = run.home, provider_spec(run.source)
    provider = spec.build(spec.settings_type(), home.root, Secrets({}))
    is_whole = (first, last) == (date.min, date.max)
    with home.database.connect() as connection:
        if is_plug_in(run.source):
            record_tables.ensure(connection, run.source, spec.tables)
        _mend_raw(run, connection, first, last)
        store.RawStore(run, connection).catch_up(everywhere=True)
        with connection.transaction():
            lock(connection, raw_lock_group(run.source))
            loose_checkpoints.mend(run, connection)
        for table in spec.tables if is_whole else ():
            _remove_stray_rows(run, connection, table)
        ingest(run, provider, Request(Mode.BACKFILL, first, last), (Stage.STAGING, Stage.STRUCTURED))
        for table in spec.tables if is_whole else ():
            _set_aside_stray_files(run, connection, table)


def _mend_raw(run: Run, connection: Connection, first: date, last: date) -> None:
    """The mark and sidecars come back from the catalog, and payloads from a version with the same bytes."""
    with connection.transaction():
        lock(connection, raw_lock_group(run.source))
        recovery.mend_mark(run, connection)
    disk, after = run.home.disk, 0
    kind = raw_files.DamagedRawError if is_provider(run.source) else DamagedPackError
    where = """source = %s AND sequence IN (SELECT sequence FROM raw_objects
        WHERE source = %s AND sequence > %s AND logical_date BETWEEN %s AND %s
        ORDER BY sequence LIMIT 5000)"""
    while found := raw_objects.select(connection, where, [run.source, run.source, after, first, last]):
        for sidecar in (raw.sidecar for raw in found):
            problem = damage(disk.sha256(sidecar.raw_path), sidecar.sha256)
            twin = checks.sound_twin(disk, connection, sidecar) if problem else None
            if problem and not twin:
                run.fail(kind(sidecar.raw_path, problem))
            store.mend(run, sidecar, twin)
        after = found[-1].sidecar.sequence


def _remove_stray_rows(run: Run, connection: Connection, table: Table) -> None:
    """Rows in partitions that no raw object feeds, which a replay would never come by."""
    statement = sql.SQL(
        """DELETE FROM {0} WHERE {1} IN (
               SELECT part FROM (SELECT DISTINCT {1} AS part FROM {0}) held WHERE NOT EXISTS (
                   SELECT FROM ({2}) recorded WHERE recorded.part = held.part AND inputs <> '{{}}'))"""
    )
    column, recorded = sql.Identifier(table.partition_by[0]), sql.SQL(recorded_partitions(table))
    for name in (table.name, table.history_name) if table.in_postgres else ():
        named = statement.format(sql.Identifier(name), column, recorded)
        run.count(rows_removed=connection.execute(named).rowcount)


def _set_aside_stray_files(run: Run, connection: Connection, table: Table) -> None:
    for path in stray_files(run.home, connection, table):
        with connection.transaction(), contextlib.suppress(FileNotFoundError):
            lock(connection, table.name)
            if not derived.parquet_files(connection, "path = %s", [path]):
                recovery.set_aside_leftover(run, connection, path, "No raw object gives this file.")


def _mend_documents(run: Run, first: date, last: date) -> None:
    from rara_assets.datasets.sync import mend

    with run.home.database.connect() as connection:
        is_unknown = not document_sources.get(connection, run.source).last_page
        if is_unknown and next(raw_files.list_raw_paths(run.home.disk, run.source), None):
            raise TerminalError(
                f"The database knows nothing of {run.source}. If it is a provider, install its package. "
                "If it is a document source, its versions were in the database: `rara restore` brings them "
                f"back from a backup, into an empty database. Without one, `rara sync {run.source}` "
                "publishes the stored pages under a version number that was never used."
            )
        _mend_raw(run, connection, first, last)
    mend(run, first, last)
