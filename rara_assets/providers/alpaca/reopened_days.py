"""Has days asked for once more that a release before 0.3.0 may have wrongly marked complete.

Those releases trusted this machine's clock, so they could take an empty reply about the future as final.
The first sync records the days on which no symbol has a bar. They then count as incomplete for each symbol
until it is fetched again.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from functools import cache

from rara_assets.contracts import clock
from rara_assets.contracts.sidecar import Checkpoint
from rara_assets.contracts.tables import Table
from rara_assets.providers.port import Holdings
from rara_assets.raw.checkpoints import Coverage

_REOPENED = "reopened"
_EXAMINED = date(2016, 1, 1)  # no trading day; it shows that a table was examined, whatever was found
_DAY = timedelta(days=1)


class ReopenedDays:
    def __init__(self, holdings: Holdings, table: Table) -> None:
        self._holdings = holdings
        self.checkpoints: list[Checkpoint] = []  # what has yet to be recorded
        if recorded := holdings.coverage(_REOPENED, [table.name]).get(table.name):
            days = [day for span in recorded.spans for day in clock.days_between(*span)]
        else:
            days = [_EXAMINED, *_with_days_before(holdings, holdings.empty_days(table))]
            self.checkpoints = [Checkpoint(_REOPENED, (table.name,), day, day) for day in days]
        self._days = days[1:]

    def left_out_of(self, stream: str, held: Mapping[str, Coverage]) -> dict[str, Coverage]:
        """Each symbol's coverage, without the days that it has yet to be asked for again."""
        if not self._days:
            return dict(held)

        @cache
        def trusted(own: Coverage, refetched: Coverage) -> Coverage:
            return Coverage(tuple(_without(own, refetched.missing(self._days))))

        again = self._holdings.coverage(f"{_REOPENED}/{stream}")
        return {symbol: trusted(own, again.get(symbol, Coverage())) for symbol, own in held.items()}

    def closed_by(self, fetched: Checkpoint) -> list[Checkpoint]:
        """The record that a fetch has asked for some of these days again, if it has."""
        first, last = fetched.first_date or date.max, fetched.last_date or date.min
        if not any(first <= day <= last for day in self._days):
            return []
        return [Checkpoint(f"{_REOPENED}/{fetched.stream}", fetched.entities, first, last)]


def _with_days_before(holdings: Holdings, empty: Sequence[date]) -> list[date]:
    """The trading day before an empty one may have been fetched unfinished."""
    if not empty:
        return []
    days, wanted = holdings.trading_days(empty[0] - timedelta(days=7), empty[-1]), set(empty)
    return [day for at, day in enumerate(days) if day > _EXAMINED and wanted.intersection(days[at : at + 2])]


def _without(coverage: Coverage, days: Sequence[date]) -> Iterator[tuple[date, date]]:
    for start, last in coverage.spans:
        first = start
        for day in (*(each for each in days if start <= each <= last), last + _DAY):
            if first < day:
                yield first, day - _DAY
            first = day + _DAY
