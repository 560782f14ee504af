"""dagster-postgres on the home's own database, with its connections kept open.

As shipped it connects anew for every event, which makes a partition cost 30 ms. Replacing `_engine` is not a
public interface, so Dagster's minor version is pinned and a test covers it.
"""

import os
from collections.abc import Mapping
from functools import cache
from typing import Any, Self

import sqlalchemy
from dagster import DagsterEventType, EventLogEntry, Field, StringSource
from dagster_postgres import PostgresEventLogStorage, PostgresRunStorage, PostgresScheduleStorage
from psycopg.conninfo import conninfo_to_dict

from rara_assets.catalog.database import lock
from rara_assets.home import Home

os.environ.setdefault("DAGSTER_EVENT_BATCH_SIZE", "500")

# Our tables hold the truth, so a power cut may cost Dagster its last moment of events.
_OPTIONS = "-csearch_path=dagster -csynchronous_commit=off"


def _sqlalchemy_url(home: Home) -> str:
    parts = {name: str(value) for name, value in conninfo_to_dict(home.database.url()).items()}
    parts["options"] = f"{parts.get('options', '')} {_OPTIONS}".strip()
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
    return sqlalchemy.create_engine(
        url, isolation_level="AUTOCOMMIT", pool_size=2, max_overflow=30, pool_pre_ping=True
    )


class _OnHomeDatabase:
    _engine: sqlalchemy.Engine

    @classmethod
    def config_type(cls) -> Any:
        return {"home": Field(StringSource, is_required=False)}

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Mapping[str, Any]) -> Self:
        home = Home(config_value.get("home"))
        url = _sqlalchemy_url(home)
        with home.database.connect() as connection, connection.transaction():
            lock(connection, "dagster tables")  # two first commands must not both create them
            storage = cls(postgres_url=url, inst_data=inst_data)  # type: ignore[call-arg]
        storage._engine = _pooled_engine(url)
        return storage

    def dispose(self) -> None:
        super().dispose()  # type: ignore[misc]
        self._engine.dispose()  # an idle connection would keep the private cluster running


class RunStorage(_OnHomeDatabase, PostgresRunStorage):
    pass


class ScheduleStorage(_OnHomeDatabase, PostgresScheduleStorage):
    pass


class EventLogStorage(_OnHomeDatabase, PostgresEventLogStorage):
    def store_event_batch(self, events: Any) -> None:
        """As shipped, the events that plan a run's partitions are written one by one."""
        planned: list[EventLogEntry] = list(events)
        if any(each.dagster_event_type != DagsterEventType.ASSET_MATERIALIZATION_PLANNED for each in planned):
            super().store_event_batch(events)
            return
        last_of_asset = {each.get_dagster_event().asset_key: each for each in planned}
        last = {id(each) for each in last_of_asset.values()}
        if others := [each for each in planned if id(each) not in last]:
            with self.index_connection() as connection:
                connection.execute(self.prepare_insert_event_batch(others))
        for event in last_of_asset.values():
            self.store_event(event)  # this also updates the asset's own record
