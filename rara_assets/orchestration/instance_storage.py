"""dagster-postgres on the home's own database, with its connections kept open.

As shipped it connects anew for every event, which makes a partition cost 30 ms. What this replaces is not a
public interface, so Dagster's minor version is pinned and a test covers it.
"""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import cache, cached_property
from itertools import groupby
from typing import Any, ClassVar, Self

import sqlalchemy
from dagster import DagsterEvent, DagsterEventType, EventLogEntry, Field, StringSource
from dagster_postgres import PostgresEventLogStorage, PostgresRunStorage, PostgresScheduleStorage
from psycopg.conninfo import conninfo_to_dict
from psycopg2.extras import execute_values  # type: ignore[import-untyped]

from rara_assets.database.connections import Connection, lock, lock_number, value
from rara_assets.home import Home
from rara_assets.orchestration import instance_tables
from rara_assets.orchestration.names import CHECKS_SUFFIX

os.environ.setdefault("DAGSTER_EVENT_BATCH_SIZE", "5000")

# Our tables hold the truth, so a power cut may cost Dagster its last moment of events.
_SESSION_SETTINGS = "SET search_path = dagster; SET synchronous_commit = off"
_PLANNED = DagsterEventType.ASSET_MATERIALIZATION_PLANNED
_CHECK_PLANNED = DagsterEventType.ASSET_CHECK_EVALUATION_PLANNED
_MATERIALIZED = DagsterEventType.ASSET_MATERIALIZATION
_RUN_ENDS = (DagsterEventType.RUN_SUCCESS, DagsterEventType.RUN_FAILURE, DagsterEventType.RUN_CANCELED)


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
    _TABLES: ClassVar[instance_tables.Tables]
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
        """Dagster's own pool would not notice a restart of the server."""

    def dispose(self) -> None:
        super().dispose()  # type: ignore[misc]
        self._engine.dispose()  # an idle connection would keep the private cluster running


def _life_lock(run_id: str) -> int:
    return lock_number(f"dagster run/{run_id}")


def is_alive(connection: Connection, run_id: str) -> bool:
    """Whether the process that started this Dagster run still holds it."""
    return not value(connection, "SELECT pg_try_advisory_xact_lock_shared(%s)", [_life_lock(run_id)])


_lives: dict[str, Connection] = {}


class RunStorage(_OnHomeDatabase, PostgresRunStorage):
    _TABLES = instance_tables.OF_RUNS

    def handle_run_event(self, run_id: str, event: DagsterEvent, *arguments: Any, **options: Any) -> None:
        """A run's process holds a lock from start to end, since the default launcher has no health check."""
        if event.event_type == DagsterEventType.RUN_START and run_id not in _lives:
            _lives[run_id] = self._home.database.connect()
            _lives[run_id].execute("SELECT pg_advisory_lock(%s)", [_life_lock(run_id)])
        super().handle_run_event(run_id, event, *arguments, **options)
        if event.event_type in _RUN_ENDS and run_id in _lives:
            _lives.pop(run_id).close()


class ScheduleStorage(_OnHomeDatabase, PostgresScheduleStorage):
    _TABLES = instance_tables.OF_SCHEDULES


class EventLogStorage(_OnHomeDatabase, PostgresEventLogStorage):
    _TABLES = instance_tables.OF_EVENTS

    @cached_property
    def _held_back(self) -> dict[str, list[EventLogEntry]]:
        return {}

    @contextmanager
    def batching(self, run_id: str) -> Iterator[None]:
        """Dagster batches an output's materializations. In here, so are those that one asset yields."""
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
        """As shipped, planned partitions are written one by one, and the others by a slow statement."""
        for (kind, _), group in groupby(events, _kind_and_asset):
            *others, last = group
            if kind in (_PLANNED, _MATERIALIZED) and others:
                self._insert(others)
            else:
                for event in others:
                    super().store_event(event)
            super().store_event(last)  # this also updates the asset's own record

    def store_asset_check_event(self, event: EventLogEntry, event_id: int | None) -> None:
        """Our checks have no partitions, yet as shipped each is planned for every partition of its run."""
        inner = event.get_dagster_event()
        if inner.event_type == _CHECK_PLANNED and (inner.step_key or "").endswith(CHECKS_SUFFIX):
            planned = inner.asset_check_planned_data
            once = type(planned)(asset_key=planned.asset_key, check_name=planned.check_name)
            event = event._replace(dagster_event=inner._replace(event_specific_data=once))
        super().store_asset_check_event(event, event_id)

    def _insert(self, events: Sequence[EventLogEntry]) -> None:
        found = [row for _, alike in groupby(events, _all_but_partition) for row in self._rows(*alike)]
        statement = f"INSERT INTO event_logs ({', '.join(found[0])}) VALUES %s RETURNING id"
        with self.index_connection() as connection, closing(connection.connection.cursor()) as cursor:
            rows = [tuple(row.values()) for row in found]
            ids = execute_values(cursor, statement, rows, page_size=len(rows), fetch=True)
            self._store_asset_event_tags(connection, events, [number for (number,) in ids])

    def _rows(self, first: EventLogEntry, *alike: EventLogEntry) -> Iterator[dict[str, Any]]:
        """Serializing costs more than all the rest, so events that differ only in partition share it.

        They also share the first one's time, which is that of the batch.
        """
        yield (model := self._event_to_row(first))
        around = model["event"].split(_as_field(model["partition"]))
        for event in alike:
            if len(around) == 2:
                partition = event.get_dagster_event().partition
                yield model | {"partition": partition, "event": _as_field(partition).join(around)}
            else:
                yield self._event_to_row(event)


def _as_field(partition: str | None) -> str:
    return f'"partition": {json.dumps(partition)}'


def _all_but_partition(event: EventLogEntry) -> object:
    inner = event.get_dagster_event()
    if inner.event_type != _MATERIALIZED:
        return event.run_id, inner.step_key
    made = inner.step_materialization_data.materialization
    # Equality would take 1 for 1.0 and for True, and a text for a path.
    return event.run_id, inner.step_key, made.description, repr(made.metadata), made.tags


def _kind_and_asset(event: EventLogEntry) -> tuple[object, object]:
    return event.dagster_event_type, event.get_dagster_event().asset_key
