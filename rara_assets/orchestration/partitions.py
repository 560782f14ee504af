"""A source's dates as Dagster partitions."""

from datetime import date, datetime, time

import dagster as dg

from rara_assets.contracts import clock
from rara_assets.database.connections import Connection
from rara_assets.providers.spec import ProviderSpec
from rara_assets.tables.calendar import LONGEST_CLOSURE

RANGE_TAGS = ("dagster/asset_partition_range_start", "dagster/asset_partition_range_end")
_SATURDAY = 5


def date_partitions(
    connection: Connection, spec: ProviderSpec, start: date
) -> dg.TimeWindowPartitionsDefinition:
    """One for each New York day up to today, or for each trading day."""
    from rara_assets.tables.planning import logical_dates

    today = clock.today()
    # Dagster cannot do without partitions.
    start = min(start, logical_dates(connection, spec, today - LONGEST_CLOSURE, today)[-1])
    if not spec.trading_days_only:
        return dg.DailyPartitionsDefinition(start_date=str(start), timezone=clock.NEW_YORK.key, end_offset=1)
    days = logical_dates(connection, spec, start, date.max)
    every_day = clock.days_between(days[0], days[-1])
    holidays = sorted({day for day in every_day if day.weekday() < _SATURDAY} - set(days))
    return dg.TimeWindowPartitionsDefinition(
        start=str(days[0]),
        fmt="%Y-%m-%d",
        cron_schedule="0 0 * * 1-5",
        timezone=clock.NEW_YORK.key,
        end_offset=1,
        exclusions=[datetime.combine(day, time(), clock.NEW_YORK) for day in holidays],
    )


def range_tags(first: date, last: date) -> dict[str, str]:
    return dict(zip(RANGE_TAGS, map(str, (first, last)), strict=True))
