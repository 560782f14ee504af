from collections.abc import Collection, Mapping
from datetime import date

from rara_assets.catalog import calendar, checkpoints, raw_objects
from rara_assets.catalog.database import Connection
from rara_assets.catalog.raw_objects import RawObject
from rara_assets.contracts.coverage import Coverage
from rara_assets.contracts.tables import Table
from rara_assets.storage.disk import Disk
from rara_assets.storage.raw_files import RawFile


class CatalogHoldings:
    """What a home holds of one source, as its provider sees it."""

    def __init__(self, disk: Disk, connection: Connection, source: str) -> None:
        self._disk = disk
        self._connection = connection
        self._source = source

    def coverage(self, stream: str, entities: Collection[str] | None = None) -> Mapping[str, Coverage]:
        return checkpoints.coverage(self._connection, self._source, stream, entities)

    def cursors(self, stream: str) -> Mapping[str, str]:
        return checkpoints.cursors(self._connection, self._source, stream)

    def current(self, keys: Collection[str]) -> Mapping[str, RawObject]:
        return {
            key: each[-1] for key, each in raw_objects.versions(self._connection, self._source, keys).items()
        }

    def newest(self) -> RawObject | None:
        found = raw_objects.newest(self._connection, self._source)
        return raw_objects.by_path(self._connection, found[1]) if found else None

    def quarantined(self) -> list[RawObject]:
        where = """state <> 'loaded'
            AND raw_path IN (SELECT origin FROM quarantine WHERE source = %s AND state = 'open')"""
        return raw_objects.select(self._connection, where, [self._source])

    def empty_days(self, table: Table) -> list[date]:
        query = """SELECT logical_date FROM table_partitions WHERE table_name = %s
                   GROUP BY 1 HAVING sum(rows) = 0 ORDER BY 1"""
        return [day for (day,) in self._connection.execute(query, [table.name])]

    def open(self, raw: RawObject) -> RawFile:
        return RawFile(self._disk, raw.sidecar)

    def trading_days(self, first: date, last: date) -> list[date]:
        return [day.trading_date for day in calendar.trading_days(self._connection, first, last)]
