"""Dagster's storage on the home's own database, and the other private parts of Dagster that a run uses.

As shipped, dagster-postgres connects anew for every event, which makes a partition cost 30 ms. Nothing that
this module replaces is a public interface, so Dagster's minor version is pinned and tests cover it.
"""

import os
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby
from typing import Any, ClassVar, Self

import sqlalchemy
from alembic.runtime.migration import MigrationContext
from dagster import (
    AssetExecutionContext,
    AssetKey,
    DagsterEvent,
    DagsterEventType,
    DagsterInstance,
    DagsterRun,
    DefaultRunLauncher,
    EventLogEntry,
    Field,
    StringSource,
)
from dagster._core.execution.context.metadata_logging import AssetMetadataHandle, OutputMetadataAccumulator
from dagster._core.remote_origin import RegisteredCodeLocationOrigin, RemoteRepositoryOrigin
from dagster._core.storage.event_log import migration as of_events
from dagster._core.storage.event_log.schema import SqlEventLogStorageMetadata
from dagster._core.storage.runs import migration as of_runs
from dagster._core.storage.runs.schema import RunStorageSqlMetadata
from dagster._core.storage.schedules import migration as of_schedules
from dagster._core.storage.schedules.schema import ScheduleStorageSqlMetadata
from dagster_postgres import PostgresEventLogStorage, PostgresRunStorage, PostgresScheduleStorage
from psycopg.conninfo import conninfo_to_dict
from psycopg2.extras import execute_values  # type: ignore[import-untyped]
from sqlalchemy.schema import CreateIndex

from rara_assets.contracts import clock
from rara_assets.database.connections import Connection, lock, lock_number, value
from rara_assets.home import Home
from rara_assets.orchestration.names import CHECKS_SUFFIX
from rara_assets.runs import job_runs

os.environ.setdefault("DAGSTER_EVENT_BATCH_SIZE", "5000")

# RARA's own tables are the record, so it is acceptable for Dagster to lose events in a power cut.
_SESSION_SETTINGS = "SET search_path = dagster; SET synchronous_commit = off"
_PLANNED = DagsterEventType.ASSET_MATERIALIZATION_PLANNED
_CHECK_PLANNED = DagsterEventType.ASSET_CHECK_EVALUATION_PLANNED
_MATERIALIZED = DagsterEventType.ASSET_MATERIALIZATION
_RUN_ENDS = (DagsterEventType.RUN_SUCCESS, DagsterEventType.RUN_FAILURE, DagsterEventType.RUN_CANCELED)
_COMMANDS = RemoteRepositoryOrigin(
    RegisteredCodeLocationOrigin("rara"), "__repository__"
)  # see workspace.yaml
_lives: dict[str, Connection] = {}  # by run id, the connection that holds its lock


@dataclass(frozen=True)
class _Tables:
    """The tables that one Dagster storage needs.

    Dagster commits each table and index by itself and later looks for just one, so it would not finish
    what a killed process left.
    """

    metadata: sqlalchemy.MetaData
    data_migrations: Mapping[str, Mapping[str, object]]  # by the storage's method that applies them

    def are_complete(self, connection: Connection) -> bool:
        """Tell whether all is made. The data migrations are noted last, so they confirm the indexes."""
        query = "SELECT bool_and(to_regclass('dagster.' || name) NOTNULL) FROM unnest(%s::text[]) name"
        if not value(connection, query, [list(self.metadata.tables)]):
            return False
        query = """SELECT array_agg(name::text) @> %s::text[] FROM dagster.secondary_indexes
                   WHERE migration_completed NOTNULL"""
        names = [name for group in self.data_migrations.values() for name in group]
        return bool(value(connection, query, [names]))

    def complete(self, storage: Any, engine: sqlalchemy.Engine) -> None:
        with engine.connect() as connection:
            connection.exec_driver_sql("CREATE SCHEMA IF NOT EXISTS dagster")
            self.metadata.create_all(connection)
            for index in (index for table in self.metadata.tables.values() for index in table.indexes):
                connection.execute(CreateIndex(index, if_not_exists=True))
            revision = MigrationContext.configure(connection).get_current_revision()
        if revision is None:  # an older one is left for `dagster instance migrate`
            storage._init_db()
        for method in self.data_migrations:
            getattr(storage, method)()


def _sqlalchemy_url(home: Home) -> str:
    parts = {name: str(part) for name, part in conninfo_to_dict(home.database.url()).items()}
    # dagster-postgres only works with psycopg2.
    url = sqlalchemy.URL.create(
        "postgresql+psycopg2",
        username=parts.pop("user", None),
        password=parts.pop("password", None),
        database=parts.pop("dbname", None),
        query=parts,
    )
    return url.render_as_string(hide_password=False)


@cache
def _pooled_engine(url: str) -> sqlalchemy.Engine:
    engine = sqlalchemy.create_engine(
        url, isolation_level="AUTOCOMMIT", pool_size=2, max_overflow=30, pool_pre_ping=True
    )

    @sqlalchemy.event.listens_for(engine, "connect", insert=True)
    def configure(connection: Any, _: Any) -> None:
        # By statement, since a pooler refuses the `options` parameter.
        with connection, connection.cursor() as cursor:
            cursor.execute(_SESSION_SETTINGS)

    return engine


class _OnHomeDatabase:
    _TABLES: ClassVar[_Tables]
    _engine: sqlalchemy.Engine
    _home: Home

    @classmethod
    def config_type(cls) -> Any:
        return {"home": Field(StringSource, is_required=False)}

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Mapping[str, Any]) -> Self:
        home = Home(config_value.get("home"))
        url = _sqlalchemy_url(home)
        storage = cls(url, should_autocreate_tables=False, inst_data=inst_data)  # type: ignore[call-arg]
        storage._engine, storage._home = _pooled_engine(url), home
        with home.database.connect() as connection, connection.transaction():
            lock(connection, "dagster tables")  # two first commands must not both create them
            if not cls._TABLES.are_complete(connection):
                cls._TABLES.complete(storage, storage._engine)
        return storage

    def optimize_for_webserver(self, *arguments: Any, **options: Any) -> None:
        """Keep our pool, since Dagster's own would not notice a restart of the server."""

    def dispose(self) -> None:
        super().dispose()  # type: ignore[misc]
        self._engine.dispose()  # an idle connection would keep the private cluster running


def _life_lock(run_id: str) -> int:
    return lock_number(f"dagster run/{run_id}")


def is_alive(connection: Connection, run_id: str) -> bool:
    """Tell whether the process that started this Dagster run still holds it."""
    return not value(connection, "SELECT pg_try_advisory_xact_lock_shared(%s)", [_life_lock(run_id)])


def is_of_a_command(run: DagsterRun) -> bool:
    """Tell whether a command or a Python program runs this in its own process. The UI cannot fake that."""
    return run.remote_job_origin is None or run.remote_job_origin.repository_origin == _COMMANDS


def _with_origin(run: DagsterRun) -> DagsterRun:
    """Name the code location in a command's run, without which the UI cannot re-execute it."""
    if run.remote_job_origin or not run.job_name.endswith("_sync"):
        return run
    return run.with_job_origin(_COMMANDS.get_job_origin(run.job_name))


class TerminatesCommands:
    """Lets a launcher terminate a command's run, which it did not launch and cannot signal."""

    _instance: DagsterInstance

    def terminate(self, run_id: str) -> bool:
        run = self._instance.get_run_by_id(run_id)
        if run is None or run.is_finished:
            return False
        # The step watches for this mark. Celery's launcher sets none, so its runs would count as failed.
        if is_of_a_command(run) or not isinstance(self, DefaultRunLauncher):
            self._instance.report_run_canceling(run)
        return is_of_a_command(run) or bool(super().terminate(run_id))  # type: ignore[misc]


class RunStorage(_OnHomeDatabase, PostgresRunStorage):
    _TABLES = _Tables(
        RunStorageSqlMetadata,
        {"migrate": of_runs.REQUIRED_DATA_MIGRATIONS, "optimize": of_runs.OPTIONAL_DATA_MIGRATIONS},
    )

    def add_run(self, dagster_run: DagsterRun) -> DagsterRun:
        return super().add_run(_with_origin(dagster_run))

    def _row_to_run(self, row: dict[str, Any]) -> DagsterRun:
        return _with_origin(super()._row_to_run(row))  # earlier releases stored none

    def handle_run_event(self, run_id: str, event: DagsterEvent, *arguments: Any, **options: Any) -> None:
        """Hold a lock from a run's start to its end, since the default launcher has no health check."""
        if event.event_type == DagsterEventType.RUN_START and run_id not in _lives:
            _lives[run_id] = self._home.database.connect()
            _lives[run_id].execute("SELECT pg_advisory_lock(%s)", [_life_lock(run_id)])
        super().handle_run_event(run_id, event, *arguments, **options)
        if event.event_type in _RUN_ENDS and run_id in _lives:
            _lives.pop(run_id).close()


class ScheduleStorage(_OnHomeDatabase, PostgresScheduleStorage):
    _TABLES = _Tables(
        ScheduleStorageSqlMetadata,
        {
            "migrate": of_schedules.REQUIRED_SCHEDULE_DATA_MIGRATIONS,
            "optimize": of_schedules.OPTIONAL_SCHEDULE_DATA_MIGRATIONS,
        },
    )


class EventLogStorage(_OnHomeDatabase, PostgresEventLogStorage):
    _TABLES = _Tables(
        SqlEventLogStorageMetadata,
        {
            "reindex_events": of_events.EVENT_LOG_DATA_MIGRATIONS,
            "reindex_assets": of_events.ASSET_DATA_MIGRATIONS,
        },
    )

    @cached_property
    def _held_back(self) -> dict[str, list[EventLogEntry]]:
        return {}

    @contextmanager
    def batching(self, run_id: str) -> Iterator[None]:
        """Store the materializations that a step yields as one batch, as Dagster does an output's."""
        self._held_back[run_id] = []
        try:
            yield
        finally:
            if events := self._held_back.pop(run_id):
                self.store_event_batch(events)

    def store_event(self, event: EventLogEntry) -> None:
        if event.run_id in self._held_back and event.dagster_event_type == _MATERIALIZED:
            self._held_back[event.run_id].append(event)
        else:
            super().store_event(event)

    def store_event_batch(self, events: Sequence[EventLogEntry]) -> None:
        """Store a batch in one statement. As shipped, planned partitions are written one by one."""
        for (kind, _), group in groupby(events, _kind_and_asset):
            *others, last = group
            if kind in (_PLANNED, _MATERIALIZED) and others:
                self._insert(others)
            else:
                for event in others:
                    super().store_event(event)
            super().store_event(last)  # this also updates the asset's own record

    def store_asset_check_event(self, event: EventLogEntry, event_id: int | None) -> None:
        """Plan each of our checks once. As shipped, it is planned for every partition of its run."""
        inner = event.get_dagster_event()
        if inner.event_type == _CHECK_PLANNED and (inner.step_key or "").endswith(CHECKS_SUFFIX):
            planned = inner.asset_check_planned_data
            once = type(planned)(asset_key=planned.asset_key, check_name=planned.check_name)
            event = event._replace(dagster_event=inner._replace(event_specific_data=once))
        super().store_asset_check_event(event, event_id)

    def get_asset_keys_for_run(self, run_id: str, of_type: Any = None) -> Set[AssetKey]:
        """Count no asset of a failed step as materialized, so that "Re-execute from asset failure" takes all.

        Dagster would skip each asset that has one finished day, and so fetch nothing for the failed days.
        """
        keys = super().get_asset_keys_for_run(run_id, of_type)
        if of_type != _MATERIALIZED or not keys:
            return keys
        with self.index_connection() as connection:
            found = connection.exec_driver_sql(
                f"""SELECT DISTINCT asset_key FROM event_logs
                   WHERE run_id = %(run)s AND asset_key NOTNULL
                       AND run_id IN ({job_runs.DAGSTER_RUN_IDS})
                       AND step_key NOT IN (
                           SELECT step_key FROM event_logs
                           WHERE run_id = %(run)s AND dagster_event_type = 'STEP_SUCCESS')""",
                {"run": run_id},
            )
            return keys - {AssetKey.from_db_string(key) for (key,) in found}

    def _insert(self, events: Sequence[EventLogEntry]) -> None:
        found = [*map(self._event_to_row, events)]
        statement = f"INSERT INTO event_logs ({', '.join(found[0])}) VALUES %s RETURNING id"
        with self.index_connection() as connection, closing(connection.connection.cursor()) as cursor:
            rows = [tuple(row.values()) for row in found]
            ids = execute_values(cursor, statement, rows, page_size=len(rows), fetch=True)
            self._store_asset_event_tags(connection, events, [number for (number,) in ids])


def _kind_and_asset(event: EventLogEntry) -> tuple[object, object]:
    return event.dagster_event_type, event.get_dagster_event().asset_key


def batching_events(context: AssetExecutionContext) -> AbstractContextManager[None]:
    storage = context.instance.event_log_storage
    return storage.batching(context.run.run_id) if isinstance(storage, EventLogStorage) else nullcontext()


def add_partition_metadata(
    context: AssetExecutionContext, key: AssetKey, described: Mapping[str, Mapping[str, Any]]
) -> None:
    """Describe many partitions at once. `context.add_asset_metadata` lists the whole range for each one."""
    step = context.get_step_execution_context()
    added: dict[Any, Mapping[str, Any]] = {
        AssetMetadataHandle(asset_key=key, partition_key=day): each for day, each in described.items()
    }
    step._metadata_accumulator = OutputMetadataAccumulator(
        per_output_metadata={**step._metadata_accumulator.per_output_metadata, **added}
    )


def follow_clock_back(home: Home, instance: DagsterInstance) -> None:
    """Forget the ticks that lie in the future: Dagster would start no other until their time has come."""
    now = clock.now().timestamp()
    for state in instance.all_instigator_state():
        if (data := state.instigator_data) is None:
            continue
        ahead: dict[str, Any] = {
            name: now
            for name, at in data._asdict().items()
            if name.endswith("_timestamp") and at and at > now
        }
        if ahead:
            instance.update_instigator_state(state.with_data(data._replace(**ahead)))
    if isinstance(instance.schedule_storage, ScheduleStorage):
        with home.database.connect() as connection:
            connection.execute("DELETE FROM dagster.job_ticks WHERE timestamp > %s", [clock.now()])
