"""Decides which runs a sync needs, so that with nothing to do it starts none."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from rara_assets.contracts import clock
from rara_assets.contracts.errors import UsageError
from rara_assets.contracts.states import Mode
from rara_assets.contracts.tables import Table
from rara_assets.database.connections import Connection
from rara_assets.providers.port import Provider, Request
from rara_assets.providers.spec import ProviderSpec
from rara_assets.raw import checkpoints, raw_objects, recovery
from rara_assets.raw.checkpoints import Coverage
from rara_assets.raw.raw_files import RawFile
from rara_assets.raw.raw_objects import RawObject
from rara_assets.storage.disk import Disk
from rara_assets.tables import calendar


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


# Dagster records every date of a run, so passing over more finished days than this costs more than a new run.
_LONGEST_STRIDE = timedelta(days=45)


def logical_dates(connection: Connection, spec: ProviderSpec, first: date, last: date) -> list[date]:
    """The source's partitions."""
    if spec.trading_days_only:
        return [day.trading_date for day in calendar.trading_days(connection, first, last)]
    return clock.days_between(first, last)


def has_unfinished_work(disk: Disk, connection: Connection, spec: ProviderSpec) -> bool:
    """A writer moves the mark before its first file, so no folder has to be listed."""
    return bool(
        raw_objects.pending(connection, spec.name, spec.parser_version)
        or recovery.mark_disagrees(disk, connection, spec.name)
    )


def whole_request(
    holdings: CatalogHoldings,
    provider: Provider[Any],
    first: date | None,
    last: date | None,
    *,
    refetch: bool,
    allow_deletes: bool = False,
) -> Request:
    """Naming either date makes it a backfill."""
    spec, today = provider.spec, clock.today()
    if first and last and first > last:
        raise UsageError(f"The range starts on {first}, after its end on {last}. Swap the two dates.")
    if first and first > today:
        raise UsageError(f"{first} is in the future: in New York it is {today}. Give an earlier date.")
    if last and last < spec.first_date:
        raise UsageError(f"{spec.title} begins on {spec.first_date}, after {last}. Give a later date.")
    start = max(first or provider.start(holdings), spec.first_date)
    if last and last < start:
        raise UsageError(f"{spec.name} starts on {start}, after {last}. Give --from as well.")
    mode = Mode.BACKFILL if first or last else Mode.POLL
    return Request(mode, start, min(last or today, today), refetch, allow_deletes)


def split_into_runs(holdings: CatalogHoldings, provider: Provider[Any], whole: Request) -> list[Request]:
    spans: list[list[date]] = []
    for day in sorted(set(provider.due(holdings, whole))):
        if spans and day - spans[-1][1] <= _LONGEST_STRIDE:
            spans[-1][1] = day
        else:
            spans.append([day, day])
    return [replace(whole, first=first, last=last) for first, last in spans]
