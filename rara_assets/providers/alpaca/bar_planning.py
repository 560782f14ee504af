"""Cuts the missing symbols and days into queries.

Sizes follow from the settings alone, so a run that resumes another asks for what that one would have.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cache

from rara_assets.contracts.coverage import Coverage
from rara_assets.providers.alpaca.bar_query import PAGE_BARS, BarQuery
from rara_assets.providers.alpaca.symbols import batch_size, batches
from rara_assets.providers.alpaca.timeframes import minutes

Run = tuple[int, int]
"""A slice of the trading days."""

LONGEST_WATCHLIST = 25  # up to here, each symbol has requests and files of its own
_REGULAR_MINUTES = 390
_PAGES_PER_BATCH = 8  # a query's last page is seldom full, so more pages waste fewer requests
_PAGES_PER_SYMBOL = 2  # pages come one after another, so only several queries fill the rate limit
_DAYS_RECHECKED = 3


def missing_runs(days: Sequence[date], coverage: Coverage) -> list[Run]:
    runs, start = [], 0
    for first, last in sorted(coverage.spans):
        held_from, held_to = bisect_left(days, first), bisect_right(days, last)
        if held_from < held_to:
            runs += [(start, held_from)] if start < held_from else []
            start = max(start, held_to)
    return runs + ([(start, len(days))] if start < len(days) else [])


def _with_recheck(runs: list[Run], count: int) -> list[Run]:
    """Adds the last few held days to the new ones. That finds corrections, and shows up an empty reply."""
    if not runs or runs[-1][1] < count:
        return runs
    since = max(runs[-1][0] - _DAYS_RECHECKED, 0)
    apart = [run for run in runs if run[1] < since]
    return [*apart, (min(since, runs[len(apart)][0]), count)]


def plan_bars(
    timeframe: str,
    feed: str,
    pins: Mapping[str, date | None],
    days: Sequence[date],
    coverage: Mapping[str, Coverage],
    *,
    recheck: bool,
) -> Iterator[BarQuery]:
    """`pins` has every symbol of the universe, with its `asof`."""

    @cache
    def wanted(held: Coverage) -> list[Run]:
        runs = missing_runs(days, held)
        return _with_recheck(runs, len(days)) if recheck else runs

    universe = sorted(pins)
    groups: dict[tuple[Run, date | None], list[str]] = defaultdict(list)
    for symbol in universe:
        for run in wanted(coverage.get(symbol, Coverage())):
            groups[run, pins[symbol]].append(symbol)

    bars_a_day = -(-_REGULAR_MINUTES // minutes(timeframe))
    if len(universe) <= LONGEST_WATCHLIST:
        size, bars = 1, min(len(universe), _PAGES_PER_SYMBOL) * PAGE_BARS
    else:
        bars = _PAGES_PER_BATCH * PAGE_BARS
        size = batch_size(universe, bars // bars_a_day)
    for ((start, stop), asof), symbols in groups.items():
        for batch in batches(symbols, size):
            # Full batches share their windows. A few symbols that were added later take longer ones.
            length = max(bars // (size * bars_a_day), 1) * (size // len(batch))
            for first in range(start, stop, length):
                last = min(first + length, stop) - 1
                yield BarQuery(
                    symbols=batch,
                    timeframe=timeframe,
                    feed=feed,
                    asof=asof,
                    start=days[first],
                    end=days[last],
                )
