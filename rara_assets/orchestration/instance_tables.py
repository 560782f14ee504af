"""Makes Dagster's tables, and finishes what a process that was killed meanwhile left.

Dagster commits each table and index by itself, and afterwards looks for just one table of each storage.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import sqlalchemy
from alembic.runtime.migration import MigrationContext
from dagster._core.storage.event_log import migration as of_events
from dagster._core.storage.event_log.schema import SqlEventLogStorageMetadata
from dagster._core.storage.runs import migration as of_runs
from dagster._core.storage.runs.schema import RunStorageSqlMetadata
from dagster._core.storage.schedules import migration as of_schedules
from dagster._core.storage.schedules.schema import ScheduleStorageSqlMetadata
from sqlalchemy.schema import CreateIndex

from rara_assets.database.connections import Connection, value


@dataclass(frozen=True)
class Tables:
    """Those of one storage."""

    metadata: sqlalchemy.MetaData
    data_migrations: Mapping[str, Mapping[str, object]]  # by the storage's method that applies them

    def are_complete(self, connection: Connection) -> bool:
        """The data migrations are noted last, so they also vouch for the indexes."""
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


OF_RUNS = Tables(
    RunStorageSqlMetadata,
    {"migrate": of_runs.REQUIRED_DATA_MIGRATIONS, "optimize": of_runs.OPTIONAL_DATA_MIGRATIONS},
)
OF_EVENTS = Tables(
    SqlEventLogStorageMetadata,
    {
        "reindex_events": of_events.EVENT_LOG_DATA_MIGRATIONS,
        "reindex_assets": of_events.ASSET_DATA_MIGRATIONS,
    },
)
OF_SCHEDULES = Tables(
    ScheduleStorageSqlMetadata,
    {
        "migrate": of_schedules.REQUIRED_SCHEDULE_DATA_MIGRATIONS,
        "optimize": of_schedules.OPTIONAL_SCHEDULE_DATA_MIGRATIONS,
    },
)
