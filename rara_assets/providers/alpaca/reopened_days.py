"""Has days asked for once more that an empty reply may have wrongly marked complete."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from functools import cache

from rara_assets.contracts import clock
from rara_assets.contracts.sidecar import Checkpoint
from rara_assets.contracts.tables import Table
from rara_assets.providers.alpaca.symbols import Symbols
from rara_assets.providers.port import Holdings
from rara_assets.raw.checkpoints import Coverage

_REOPENED = "reopened"
_EXAMINED = date(2016, 1, 1)  # no trading day; it shows that a table was examined, whatever was found
_DAY = timedelta(days=1)


class EmptyReplies:
    """The spans of one stream for which a symbol got an empty reply, and has not been asked again.

    They count as complete, since most are of symbols that were not listed or had no actions.
    """

    def __init__(self, holdings: Holdings, stream: str) -> None:
        self._first, self._again = f"empty/{stream}", f"empty_asked_again/{stream}"
        self._held, again = holdings.coverage(stream), holdings.coverage(self._again)
        self.spans = {
            symbol: spans
            for symbol, empty in holdings.coverage(self._first).items()
            if (spans := _without(empty, again.get(symbol, Coverage()).spans).spans)
        }

    def left_out_of(self, held: Mapping[str, Coverage], before: date = date.max) -> dict[str, Coverage]:
        """Return each symbol's coverage without those of its spans that begin before a day."""
        return dict(held) | {
            symbol: _without(held[symbol], [span for span in spans if span[0] < before])
            for symbol, spans in self.spans.items()
            if symbol in held
        }

    def checkpoints(
        self, symbols: Symbols, first: date, last: date, empty_to: date | None
    ) -> list[Checkpoint]:
        """Record which of these days were asked for again, and which new ones up to `empty_to` were empty."""
        found = defaultdict(list)
        for symbol in symbols:
            for since, until in self.spans.get(symbol, ()):
                if since <= last and first <= until:
                    found[self._again, max(first, since), min(last, until)].append(symbol)
            if empty_to and first <= empty_to:
                for span in _without(
                    Coverage(((first, empty_to),)), self._held.get(symbol, Coverage()).spans
                ).spans:
                    found[self._first, *span].append(symbol)
        return [
            Checkpoint(stream, tuple(each), since, until) for (stream, since, until), each in found.items()
        ]


class ReopenedDays:
    """The days that a release before 0.3.0 may have fetched before they had happened.

    Those releases trusted this machine's clock. The first sync records the days on which no symbol has a
    bar. They then count as incomplete for each symbol until it is fetched again.
    """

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
        """Return each symbol's coverage without the days that it has yet to be asked for again."""
        if not self._days:
            return dict(held)

        @cache
        def trusted(own: Coverage, refetched: Coverage) -> Coverage:
            return _without(own, [(day, day) for day in refetched.missing(self._days)])

        again = self._holdings.coverage(f"{_REOPENED}/{stream}")
        return {symbol: trusted(own, again.get(symbol, Coverage())) for symbol, own in held.items()}

    def closed_by(self, fetched: Checkpoint) -> list[Checkpoint]:
        """Record that a fetch has asked for some of these days again, if it has."""
        first, last = fetched.first_date or date.max, fetched.last_date or date.min
        if not any(first <= day <= last for day in self._days):
            return []
        return [Checkpoint(f"{_REOPENED}/{fetched.stream}", fetched.entities, first, last)]


def _with_days_before(holdings: Holdings, empty: Sequence[date]) -> list[date]:
    """Add the trading day before each empty one, which may have been fetched unfinished."""
    if not empty:
        return []
    days, wanted = holdings.trading_days(empty[0] - timedelta(days=7), empty[-1]), set(empty)
    return [day for at, day in enumerate(days) if day > _EXAMINED and wanted.intersection(days[at : at + 2])]


def _without(coverage: Coverage, holes: Iterable[tuple[date, date]]) -> Coverage:
    spans = list(coverage.spans)
    for start, end in holes:
        parts = (((first, min(last, start - _DAY)), (max(first, end + _DAY), last)) for first, last in spans)
        spans = [(first, last) for pair in parts for first, last in pair if first <= last]
    return Coverage(tuple(spans))
