"""What a request needs from Alpaca, given what the home holds."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from functools import cached_property

from rara_assets.contracts import clock
from rara_assets.contracts.coverage import Coverage
from rara_assets.contracts.sidecar import Sidecar
from rara_assets.contracts.states import Mode
from rara_assets.contracts.tables import Table
from rara_assets.providers.alpaca import actions
from rara_assets.providers.alpaca.actions import ActionQuery
from rara_assets.providers.alpaca.bar_fetching import PINS
from rara_assets.providers.alpaca.bar_planning import plan_bars
from rara_assets.providers.alpaca.bar_query import BAR_TYPES, BarQuery, final_at, stream
from rara_assets.providers.alpaca.reopened_days import ReopenedDays
from rara_assets.providers.alpaca.spec import SPEC, AlpacaSettings, bars_table
from rara_assets.providers.alpaca.symbols import is_well_formed, recently_set_aside
from rara_assets.providers.port import Holdings, Request


class Plan:
    def __init__(
        self, settings: AlpacaSettings, listed: Sequence[str], holdings: Holdings, request: Request
    ) -> None:
        self._settings = settings
        self._holdings = holdings
        self._request = request
        now = clock.now()
        self.trading_days = holdings.trading_days(SPEC.first_date, clock.today())
        self.finished_days = self.trading_days[: bisect_right(self.trading_days, now, key=final_at)]
        self.days = [day for day in self.finished_days if request.first <= day <= request.last]
        self.unfinished_days = [
            day
            for day in self.trading_days[len(self.finished_days) :]
            if request.first <= day <= request.last
        ]
        self.set_aside = set() if request.refetch else recently_set_aside(holdings, listed)
        self.malformed = {each for each in listed if not is_well_formed(each)} - self.set_aside
        self.symbols = set(listed) - self.set_aside - self.malformed

    def bars(self, *, recheck: bool = True) -> list[BarQuery]:
        """By window and then by symbol, so that each batch of the loader touches few daily files."""
        settings, pins, queries = self._settings, self._pins(), []
        recheck = recheck and self._request.mode is Mode.POLL
        for timeframe in settings.timeframes:
            coverage = {} if self._request.refetch else self.bar_coverage(timeframe)
            repeated = {
                query
                for query in (BarQuery.of(each) for each in self._unsettled if each.object_type in BAR_TYPES)
                if (query.timeframe, query.feed) == (timeframe, settings.feed)
                and self._is_wanted(query.symbols, query.start, query.end)
            }
            for query in repeated:
                for symbol in query.symbols:
                    held = coverage.get(symbol, Coverage()).spans
                    coverage[symbol] = Coverage((*held, (query.start, query.end)))
            planned = plan_bars(timeframe, settings.feed, pins, self.days, coverage, recheck=recheck)
            queries += sorted({*repeated, *planned}, key=lambda each: (each.start, each.symbols, each.end))
        return queries

    def actions(self, symbols: Collection[str]) -> dict[ActionQuery, list[date]]:
        """Each query, with the days that lack it."""
        first, last = self._request.first, self._request.last
        repeated = {
            query: [each.logical_date]
            for each in self._unsettled
            if each.object_type == actions.ACTIONS_TYPE and first <= each.logical_date <= last
            if not set((query := ActionQuery.of(each)).symbols).isdisjoint(symbols)
        }
        coverage = {} if self._request.refetch else self._holdings.coverage(actions.ACTIONS)
        return repeated | dict(actions.plan_actions(symbols, self.days, coverage))

    def action_rounds(self, renames: Collection[str] = ()) -> Iterator[set[str]]:
        """The listed symbols, then those one rename away, and so on. `renames` may grow between rounds."""
        held = self._holdings.coverage(actions.RENAMES)
        found, latest = set[str](), self.symbols
        while latest and self.days:
            yield latest
            found |= latest
            latest = actions.other_names(found, [*held, *renames] if self._settings.follow_renames else [])
            latest -= recently_set_aside(self._holdings, latest)

    def dates(self, *, recheck: bool) -> set[date]:
        windows = {(query.start, query.end) for query in self.bars(recheck=recheck)}
        dates = {day for start, end in windows for day in self.days if start <= day <= end}
        for symbols in self.action_rounds():
            dates.update(*self.actions(symbols).values())
        return dates | set(self.unfinished_days if self._request.mode is Mode.BACKFILL else ())

    def plain_queries(self, queries: Sequence[BarQuery]) -> set[BarQuery]:
        """A symbol's first window is filed under its name alone, and keeps that name."""
        singles = [query for query in queries if len(query.symbols) == 1]
        held = self._holdings.current({query.key(1, is_plain=True) for query in singles})
        windows = {key: ((query := BarQuery.of(raw.sidecar)).start, query.end) for key, raw in held.items()}
        for single in singles:
            windows.setdefault(single.key(1, is_plain=True), (single.start, single.end))
        return {each for each in singles if windows[each.key(1, is_plain=True)] == (each.start, each.end)}

    def bar_coverage(self, timeframe: str) -> dict[str, Coverage]:
        name = stream(timeframe, self._settings.feed)
        return self.reopened[bars_table(timeframe)].left_out_of(name, self._holdings.coverage(name))

    @cached_property
    def reopened(self) -> dict[Table, ReopenedDays]:
        tables = dict.fromkeys(map(bars_table, self._settings.timeframes))
        return {table: ReopenedDays(self._holdings, table) for table in tables}

    def _pins(self) -> Mapping[str, date | None]:
        if self._settings.asof or not self._settings.follow_renames:
            return dict.fromkeys(self.symbols, self._settings.asof)
        held, today = self._holdings.coverage(PINS), clock.today()
        return {symbol: held[symbol].spans[0][0] if symbol in held else today for symbol in self.symbols}

    def _is_wanted(self, symbols: Collection[str], first: date, last: date) -> bool:
        is_inside = first <= self._request.last and self._request.first <= last
        return is_inside and not self.symbols.isdisjoint(symbols)

    @cached_property
    def _unsettled(self) -> list[Sidecar]:
        """Pages whose query is asked again just as it was: bad ones, and the last before a crash."""
        newest = self._holdings.newest()
        cut_short = [newest] if newest and self._lacks_later_pages(newest.sidecar) else []
        return [raw.sidecar for raw in (*self._holdings.quarantined(), *cut_short)]

    def _lacks_later_pages(self, sidecar: Sidecar) -> bool:
        if not sidecar.parser_hint.get("has_next"):
            return False
        query = BarQuery.of(sidecar)
        held = self._holdings.coverage(stream(query.timeframe, query.feed))
        return any(query.end not in held.get(symbol, ()) for symbol in query.symbols)
