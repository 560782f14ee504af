"""Applies splits and payouts backwards, so that the newest prices stay as they traded."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date, timedelta
from functools import cached_property, partial
from itertools import pairwise
from math import log
from typing import Any, cast

import polars as pl

from rara_assets.contracts import clock
from rara_assets.contracts.tables import Column, Kind
from rara_assets.providers.alpaca.action_parsing import SET_ASIDE
from rara_assets.providers.alpaca.actions import ACTIONS, ACTIONS_TYPE
from rara_assets.providers.alpaca.spec import CORPORATE_ACTIONS, DAILY
from rara_assets.providers.tickers import SAME_EVENT, Security
from rara_assets.raw import checkpoints
from rara_assets.research import splits
from rara_assets.research.bar_files import (
    ANY_INTRADAY,
    SECURITY,
    bars_of_securities,
    security_id,
    security_with_id,
)
from rara_assets.research.securities import Named
from rara_assets.research.splits import NEAREST_BAR, Prices
from rara_assets.tables.clocks import Days
from rara_assets.tables.reading import AS_OF, CHANGES_TICKER, Reading, some_of

ADJUSTMENTS = ("none", "split", "dividend", "all")
INCOMPLETE = "incomplete"
_PRICES = ("open", "high", "low", "close", "vwap")
_RATES = ("old_rate", "new_rate", "rate", "cash_rate")
_TERMS = (
    "symbol",
    "action_type",
    "action_id",
    "ex_date",
    "process_date",
    "payable_date",
    "is_special",
    "new_symbol",
    "currency",
    *_RATES,
)
_SPLITS = ("forward_split", "reverse_split", "unit_split", "stock_dividend")
_PAYOUTS = ("cash_dividend", "capital_gains_distribution", "spin_off", "rights_distribution")
_AROUND = 2 * NEAREST_BAR  # the bars on either side of an action that can bear on it
_ADJACENT = timedelta(days=4)
_CLEARLY_APART = 0.03  # of the prior close, for two readings of a payout that comes with a split
_DAY = [SECURITY, "ex_date"]
_SAME_PAYOUT = [SECURITY, "kind", "cash", "is_special", "new_symbol"]
_KIND = Column("kind", Kind.TEXT, "The action's type, also if it was set aside.")
_CHANGES_TICKER = Column(
    "changes_ticker", Kind.BOOLEAN, "Whether new_symbol is its next ticker.", nullable=True
)
_IS_PRICED = (pl.col("open") > 0) & (pl.col("close") > 0)
_EVIDENCE = (SECURITY, "trading_date", "open", "close")


def adjusted(reading: Reading, bars: pl.DataFrame, days: Days, adjustment: str, feed: str) -> pl.DataFrame:
    """Adjust the bars of these days, and add `price_factor`, `volume_factor` and `adjustment`.

    A row that lacks an action is labelled incomplete. If that may be a split, its values are null.
    """
    held = bars.group_by(SECURITY).agg(
        pl.col("symbol").last(), first=pl.col("trading_date").min(), last=pl.col("trading_date").max()
    )
    is_daily = bars.height and bars["timeframe"][0] == DAILY
    events = _Events(reading, held, feed, (bars, days) if is_daily else None)
    found, unknown = events.splits()
    lacking = unknown.select(_DAY) if adjustment != "dividend" else unknown.select(_DAY).clear()
    price = volume = pl.lit(1.0)
    if adjustment != "dividend":
        price, volume = 1 / pl.col("shares"), pl.col("shares")
    if adjustment != "split":
        paid = events.payouts(found)
        lacking = pl.concat([lacking, paid.filter(~pl.col("is_whole")).select(_DAY)])
        found = found.join(paid.drop("is_whole"), on=_DAY, how="full", coalesce=True).fill_null(1.0)
        price *= pl.col("kept")
    factors = (
        found.with_columns(price_factor=price, volume_factor=volume)
        .sort(_DAY)
        .select(*_DAY, pl.col("price_factor", "volume_factor").cum_prod(reverse=True).over(SECURITY))
    )
    rows = bars.join_asof(
        factors,
        left_on="trading_date",
        right_on="ex_date",
        by=SECURITY,
        strategy="forward",
        allow_exact_matches=False,
        check_sortedness=False,
    ).with_columns(pl.col("price_factor", "volume_factor").fill_null(1.0), adjustment=pl.lit(adjustment))
    limits = _limits(reading, held, lacking, unknown.filter("moved", adjustment != "dividend"))
    if limits.height:
        day = pl.col("trading_date")
        is_known = day.is_between("known_from", "known_to").fill_null(True)
        is_whole = is_known & day.is_between("whole_from", "whole_to").fill_null(True)
        rows = rows.join(limits, on=SECURITY, how="left", maintain_order="left").with_columns(
            pl.when(is_known).then(pl.col("price_factor", "volume_factor")).name.keep(),
            adjustment=pl.when(is_whole).then("adjustment").otherwise(pl.lit(INCOMPLETE)),
        )
    return rows.select(*bars.columns, "price_factor", "volume_factor", "adjustment").with_columns(
        pl.col(_PRICES) * pl.col("price_factor"), pl.col("volume") * pl.col("volume_factor")
    )


def believed_splits(reading: Reading, named: Sequence[Named], since: date, feed: str) -> pl.DataFrame:
    """List the splits after `since` that adjusted bars go by, as `symbol`, `ex_date` and `shares`.

    Null `shares` means that the share basis before that day is unknown, as actions are missing.
    """
    asked = pl.DataFrame(
        [(security_id(each.security), each.symbol, since, since) for each in named],
        {SECURITY: pl.String, "symbol": pl.String, "first": pl.Date, "last": pl.Date},
        orient="row",
    ).unique()
    held = asked.unique(SECURITY)
    found, unknown = _Events(reading, held, feed).splits()
    loaded = loaded_days(reading, held[SECURITY]).select(
        SECURITY, ex_date=pl.min_horizontal("known_from", pl.lit(reading.today + date.resolution))
    )
    return (
        pl.concat([found, unknown.filter("moved").select(_DAY), loaded], how="diagonal")
        .filter(pl.col("ex_date") > since)
        .join(asked, on=SECURITY)
        .select("symbol", "ex_date", "shares")
        .sort("symbol", "ex_date")
    )


def _limits(
    reading: Reading, held: pl.DataFrame, lacking: pl.DataFrame, unknown: pl.DataFrame
) -> pl.DataFrame:
    """For each security with an incomplete row: the days of known basis, and those that lack nothing."""

    def exceeds(kind: str) -> pl.Expr:
        return (pl.col("first") < pl.col(f"{kind}_from")) | (pl.col("last") > pl.col(f"{kind}_to"))

    limits = held.join(loaded_days(reading, held[SECURITY]), on=SECURITY).sort("symbol")
    if names := limits.filter(exceeds("known"))["symbol"].to_list():
        reading.warn(
            f"The corporate actions of {some_of(names)} are not loaded for some of these days, so their "
            "adjusted prices are null. Run `rara sync alpaca` for those days, or read with adjust none."
        )
    if names := limits.filter(exceeds("whole"), ~exceeds("known"))["symbol"].to_list():
        reading.warn(
            f"Only the splits and dividends of {some_of(names)} are loaded, so their rows are labelled "
            f"{INCOMPLETE}. Run `rara sync alpaca` to fetch the other corporate actions."
        )
    for column, events in (("whole_from", lacking), ("known_from", unknown)):
        latest = events.group_by(SECURITY).agg(pl.col("ex_date").max())
        limits = limits.join(latest, on=SECURITY, how="left")
        limits = limits.with_columns(pl.max_horizontal(column, "ex_date")).drop("ex_date")
    return limits.filter(exceeds("known") | exceeds("whole")).drop("symbol")


class _Events:
    """The actions of some securities, from each one's `first` day to the read's time."""

    def __init__(
        self,
        reading: Reading,
        held: pl.DataFrame,
        feed: str,
        at_hand: tuple[pl.DataFrame, Days] | None = None,
    ) -> None:
        """`at_hand` has daily bars that were read already, and the days that they cover."""
        self._reading, self._held, self._feed, self._at_hand = reading, held, feed, at_hand
        self._securities = {each: security_with_id(reading, each) for each in held[SECURITY]}
        first = max(cast(date, held["first"].min() or date.max), date.min + _AROUND)
        actions = reading.select(
            [*map(CORPORATE_ACTIONS.column, _TERMS), _KIND, _CHANGES_TICKER],
            f"""(SELECT *, {CHANGES_TICKER} AS changes_ticker,
                     CASE action_type WHEN '{SET_ASIDE}' THEN sub_type ELSE action_type END AS kind
                 FROM corporate_actions_as_of{AS_OF}) actions
                WHERE symbol = ANY(%(tickers)s) AND kind = ANY(%(kinds)s) AND ex_date > %(first)s
                AND available_at <= %(present)s AND (alternate_symbol IS NULL OR new_symbol = symbol)""",
            tickers=list({era.ticker for security in self._securities.values() for era in security}),
            kinds=[*_SPLITS, *_PAYOUTS],
            first=first - _AROUND,
            present=reading.clocks.present,
        ).cast(dict.fromkeys(_RATES, pl.Float64))
        is_set_aside, same = pl.col("action_type") == SET_ASIDE, ("symbol", "kind", "action_id")
        notes, usable = actions.filter(is_set_aside), actions.filter(~is_set_aside)
        actions = pl.concat([usable, notes.join(usable, on=same, how="anti")])
        self._actions = (
            self._with_security(actions)
            .join(held.select(SECURITY, "first"), on=SECURITY)
            .filter(pl.col("ex_date") - pl.col("first") > -_AROUND)
        )

    def _with_security(self, actions: pl.DataFrame) -> pl.DataFrame:
        """Add the security of each action. Near a rename, Alpaca may file it under either ticker."""
        renames = self._reading.renames
        rows = actions.with_row_index().filter(pl.col("symbol").is_in(renames.tickers))
        became = pl.when("changes_ticker").then("new_symbol")
        options = [
            (day, renames.subject(ticker, day, new), renames.bordering(ticker, day, processed))
            for ticker, day, new, processed in rows.select("symbol", "ex_date", became, "process_date").rows()
        ]

        def has_traded(security: Security, day: date) -> bool:
            week = set(clock.days_between(day - NEAREST_BAR, day))
            return any(self._bars([security], week, each).height for each in (DAILY, ANY_INTRADAY))

        owners = (
            other if other and other != own and not has_traded(own, day) else own
            for day, own, other in options
        )
        ids = pl.Series(map(security_id, owners), dtype=pl.String)
        return actions.with_columns(actions["symbol"].clone().scatter(rows["index"], ids).alias(SECURITY))

    def splits(self) -> tuple[pl.DataFrame, pl.DataFrame]:
        """Return the believed splits, and those with no usable ratio, with whether the price `moved` then."""
        rate = pl.col("rate")
        ratio = (
            pl.when(pl.col("kind") == "stock_dividend")
            .then(pl.when(rate >= 1).then(rate))
            .otherwise(pl.col("new_rate") / pl.col("old_rate"))
        )
        actions = self._actions.filter(pl.col("kind").is_in(_SPLITS))
        reported = defaultdict(list)
        for key, day, shares in actions.select(
            *_DAY, pl.when(ratio.is_finite(), ratio > 0).then(ratio)
        ).rows():
            reported[key].append((day, shares))
        prices, found, unknown, doubts = self._split_prices(actions.select(_DAY)), [], [], []

        def doubt(key: str, day: date, outcome: str) -> None:
            doubts.append((key, day, f" ({outcome})"))

        for key, claims in reported.items():
            kept = splits.believed([each for each in claims if each[1]], prices[key], partial(doubt, key))
            found += [(key, *each) for each in kept]
            unknown += [
                (key, day, not prices[key].is_calm(day))
                for day, shares in claims
                if not shares and all(abs(day - each) > SAME_EVENT for each, _ in kept)
            ]
        self._warn(_frame(doubts, note=pl.String()), "The prices contradict Alpaca's split of {}.")
        believed = _frame(found, shares=pl.Float64()).group_by(_DAY).agg(pl.col("shares").product())
        self._warn(
            _frame([row[:2] for row in believed.rows() if prices[row[0]].fit_better_without(*row[1:])]),
            "Alpaca's split of {} was applied, though the prices fit better without it. Check that it happened.",
        )
        unusable = self._warn(
            _frame(unknown, moved=pl.Boolean()),
            "The split of {} has no usable ratio or date. Earlier rows are labelled incomplete, and are null "
            "unless the price hardly moved then. `rara sync alpaca --refetch` asks again.",
        )
        return believed, unusable

    @cached_property
    def _payouts(self) -> pl.DataFrame:
        """The reported payouts, each once a day, with their value per share as `cash` if it is known."""
        kind = pl.col("kind")
        in_dollars = pl.col("currency").fill_null("USD").str.to_uppercase() == "USD"
        actions = self._with_spun_off(self._actions.filter(kind.is_in(_PAYOUTS))).with_columns(
            pl.col("is_special").fill_null(False),
            cash=pl.when(kind == "spin_off")
            .then(pl.col("spun_off") * pl.col("new_rate") / pl.col("old_rate"))
            .when(kind != "rights_distribution", in_dollars)
            .then(pl.coalesce("cash_rate", "rate")),
        )
        return actions.sort("ex_date", "payable_date").unique([*_SAME_PAYOUT, "ex_date"], maintain_order=True)

    def payouts(self, believed: pl.DataFrame) -> pl.DataFrame:
        """Return for each ex-date the part of the prior close that a share `kept`, and if it `is_whole`."""
        kind, cash, actions = pl.col("kind"), pl.col("cash"), self._payouts
        prices = self._daily_prices(actions)
        near = partial(pl.DataFrame.join_asof, left_on="ex_date", right_on="trading_date", by=SECURITY)
        options: dict[str, Any] = {"tolerance": NEAREST_BAR, "check_sortedness": False}
        measured = near(actions, prices.drop("open"), allow_exact_matches=False, **options).drop(
            "trading_date"
        )
        measured = near(measured, prices.drop("close"), strategy="forward", **options)
        measured = measured.join(believed, on=_DAY, how="left").with_columns(pl.col("shares").fill_null(1.0))

        # Of one payout on two adjacent days, keep the day on which the price fell by it.
        payable, terms = pl.col("payable_date"), pl.col(_SAME_PAYOUT)
        is_new = pl.any_horizontal(
            terms.ne_missing(terms.shift()), payable != payable.shift(), pl.col("ex_date").diff() > _ADJACENT
        )
        # Alpaca does not say whether a payout is per share after a split of its day, as is usual, or before.
        after, before = cash * pl.col("shares") / pl.col("close"), cash / pl.col("close")
        fell = 1 - pl.col("open") * pl.col("shares") / pl.col("close")
        is_before = ((before - after).abs() > _CLEARLY_APART) & ((before - fell).abs() < (after - fell).abs())
        paid = (
            measured.sort(*_SAME_PAYOUT, "ex_date")
            .with_columns(
                run=is_new.fill_null(False).cum_sum(), part=pl.when(is_before).then(before).otherwise(after)
            )
            .sort("run", (pl.col("part") - fell).abs(), "ex_date", nulls_last=True)
            .filter(pl.col("run").is_first_distinct() | (pl.len().over("run") > 2))
            .filter(cash.ne_missing(0))
        )
        paid = self._without_contradicted(paid.with_row_index(), prices)
        is_valued = pl.col("part").is_between(0, 1, closed="left").fill_null(False)
        unvalued = paid.filter(~is_valued)
        is_cash = ~kind.is_in(["spin_off", "rights_distribution"])
        self._warn(
            unvalued.filter(is_cash, cash.is_not_null()),
            "The dividend of {} was not applied: no daily close above it is held for the week before. "
            "Earlier rows are labelled incomplete. Sync the daily bars of those days.",
        )
        self._warn(
            unvalued.filter(is_cash, cash.is_null()),
            "The dividend of {} was not applied: Alpaca gave no ex-date or no amount in dollars. "
            "Earlier rows are labelled incomplete.",
        )
        self._warn(
            unvalued.filter(~is_cash).with_columns(note=" (" + pl.col("new_symbol") + ")"),
            "The spin-off or rights of {} could not be valued, so that day shows a false loss. Earlier rows "
            "are labelled incomplete. For a spin-off, add its ticker to [alpaca] symbols and sync.",
        )
        kept = 1 - pl.col("part").filter(is_valued).sum()
        return paid.group_by(_DAY).agg(
            kept=pl.when(kept > 0).then(kept), is_whole=is_valued.all() & (kept > 0)
        )

    def _without_contradicted(self, paid: pl.DataFrame, bars: pl.DataFrame) -> pl.DataFrame:
        """Drop each large payout that the prices contradict, or move it to the next day that shows it."""
        large = paid.filter(pl.col("part") < 1, -(1 - pl.col("part")).log() > splits.TOO_SMALL)
        rows, doubts = _rows_around(large.select(_DAY), bars), []
        days, parts = paid["ex_date"].clone(), paid["part"].clone()
        for index, key, day, part, shares, close in large["index", *_DAY, "part", "shares", "close"].rows():
            prices = Prices(rows.get(key, ()))
            if splits.contradicts([fall - log(shares) for fall in prices.falls(day)], -log(1 - part)):
                moved = None
                for (_, _, before), (each, _, _) in pairwise(rows[key]):
                    if (own := part * close / before) < 1 and each in prices.shown_beside(day, 1 / (1 - own)):
                        moved, parts[index] = each, own
                days[index] = moved
                doubts.append((key, day, f" (applied on {moved})" if moved else " (left out)"))
        self._warn(_frame(doubts, note=pl.String()), "The prices contradict Alpaca's payout of {}.")
        return paid.with_columns(days, parts).drop_nulls("ex_date")

    def _with_spun_off(self, actions: pl.DataFrame) -> pl.DataFrame:
        """Add the close on the ex-date of the security that a spin-off hands out."""
        spun = actions.filter(pl.col("kind") == "spin_off")["new_symbol", "ex_date"].drop_nulls().unique()
        securities = [self._reading.renames.security(*each) for each in spun.rows()]
        bars = self._bars(securities, set(spun["ex_date"]), DAILY)
        closes = spun.with_columns(pl.Series(SECURITY, map(security_id, securities), pl.String)).join(
            bars.select(SECURITY, ex_date="trading_date", spun_off="close"), on=_DAY
        )
        return actions.join(closes.drop(SECURITY), on=["new_symbol", "ex_date"], how="left")

    def _split_prices(self, actions: pl.DataFrame) -> Mapping[str, Prices]:
        """Read the prices around splits. Intraday bars stand in for daily ones that the home lacks."""
        cash, payouts = pl.col("cash"), defaultdict[str, dict[date, float | None]](dict)
        beside = self._payouts.join(actions, on=_DAY, how="semi").group_by(_DAY)
        for key, day, paid in beside.agg(pl.when(~cash.has_nulls()).then(cash.sum())).rows():
            payouts[key][day] = paid

        def by_security(bars: pl.DataFrame) -> Mapping[str, Prices]:
            rows = _rows_around(actions, bars)
            return {key: Prices(rows.get(key, ()), payouts[key]) for key in actions[SECURITY]}

        prices = by_security(daily := self._daily_prices(actions))
        unseen = _frame([(key, day) for key, day in actions.rows() if not prices[key].falls(day)])
        bars = self._bars(self._of(unseen), set(_days_around(unseen)["trading_date"]), ANY_INTRADAY)
        if bars.is_empty():
            return prices
        days = bars.group_by(SECURITY, "trading_date").agg(pl.col("open").first(), pl.col("close").last())
        return by_security(pl.concat([daily, days]).unique([SECURITY, "trading_date"], keep="first"))

    def _daily_prices(self, actions: pl.DataFrame) -> pl.DataFrame:
        """Read the daily bars around these actions, by date, whichever days and timeframe were asked for."""
        wanted, parts = set(_days_around(actions.select("ex_date").unique())["trading_date"]), []
        if self._at_hand and wanted:
            bars, days = self._at_hand
            wanted = {day for day in wanted if not days.first <= day <= days.last}
            own = bars.select(_EVIDENCE).filter(pl.col(SECURITY).is_in(actions[SECURITY].unique().implode()))
            parts.append(own.filter(_IS_PRICED))
        parts.append(self._bars(self._of(actions), wanted, DAILY))
        return pl.concat(parts).sort("trading_date", maintain_order=True)

    def _of(self, actions: pl.DataFrame) -> list[Security]:
        return [self._securities[each] for each in actions[SECURITY].unique()]

    def _bars(self, securities: Collection[Security], only: set[date], timeframe: str) -> pl.DataFrame:
        days = Days(min(only, default=date.max), max(only, default=date.min))
        bars = bars_of_securities(self._reading, securities, days, timeframe, self._feed, only=only)
        return bars.select(_EVIDENCE).filter(_IS_PRICED)

    def _warn(self, events: pl.DataFrame, message: str) -> pl.DataFrame:
        """Name the events that bear on a row of the read, each with its `note` if any, and return them."""
        note = pl.col("note").fill_null("") if "note" in events.columns else pl.lit("")
        bearing = events.drop("symbol", "first", strict=False).join(self._held, on=SECURITY)
        bearing = bearing.filter(pl.col("ex_date") > pl.col("first"))
        if names := set(bearing.select(pl.format("{} on {}{}", "symbol", "ex_date", note)).to_series()):
            self._reading.warn(message.format(some_of(sorted(names))))
        return bearing


def _frame(rows: Sequence[tuple[object, ...]], **columns: pl.DataType) -> pl.DataFrame:
    return pl.DataFrame(rows, {SECURITY: pl.String(), "ex_date": pl.Date(), **columns}, orient="row")


def _rows_around(actions: pl.DataFrame, bars: pl.DataFrame) -> Mapping[str, list[Any]]:
    near = bars.join(_days_around(actions), on=[SECURITY, "trading_date"], how="semi")
    return near.sort("trading_date").rows_by_key(SECURITY)


def _days_around(actions: pl.DataFrame) -> pl.DataFrame:
    offsets = pl.DataFrame({"offset": range(-_AROUND.days, _AROUND.days + 1)})
    day = pl.col("ex_date") + pl.duration(days="offset")
    return actions.join(offsets, how="cross").with_columns(trading_date=day)


_Span = tuple[date, date]
_SPLITS_AND_DIVIDENDS = "corporate_actions"  # the stream of releases that fetched no other types
# A reply that repeats the last is not stored. So what was held at a time counts as complete up to the
# first action that lies past its end and came later.
_HELD_BY = """
    SELECT ticker, first_date, (SELECT min(ex_date) - 1 FROM corporate_actions
                                WHERE symbol = ticker AND ex_date > last_date AND ingested_at > %(by)s)
    FROM unnest(%(tickers)s::text[], %(firsts)s::date[], %(lasts)s::date[])
        AS fetched (ticker, first_date, last_date)"""


def loaded_days(reading: Reading, ids: Iterable[str]) -> pl.DataFrame:
    """Return each security's latest unbroken run of days with its splits and dividends, and with all types.

    These are `known_from` to `known_to`, and `whole_from` to `whole_to`.
    """
    securities = {each: security_with_id(reading, each) for each in ids}
    tickers = {era.ticker for security in securities.values() for era in security}
    whole, known = (_spans(reading, stream, tickers) for stream in (ACTIONS, _SPLITS_AND_DIVIDENDS))
    known = {ticker: [*whole.get(ticker, ()), *known.get(ticker, ())] for ticker in tickers}
    today = reading.today
    rows = [
        (key, *_latest(security, known, today), *_latest(security, whole, today))
        for key, security in securities.items()
    ]
    dates = dict.fromkeys(("known_from", "known_to", "whole_from", "whole_to"), pl.Date())
    return pl.DataFrame(rows, {SECURITY: pl.String(), **dates}, orient="row")


def _spans(reading: Reading, stream: str, tickers: Collection[str]) -> dict[str, list[_Span]]:
    held = checkpoints.coverage(reading.connection, "alpaca", stream, tickers)
    if not held or (by := reading.clocks.ingested_by) is None:
        return {ticker: list(each.spans) for ticker, each in held.items()}
    fetched = checkpoints.carried_by(reading.connection, "alpaca", ACTIONS_TYPE, stream, held, by)
    columns = {name: [row[at] for row in fetched] for at, name in enumerate(("tickers", "firsts", "lasts"))}
    asked = {"by": by, **columns}
    return {
        ticker: [(max(first, since), min(last, until or last)) for first, last in held[ticker].spans]
        for ticker, since, until in reading.connection.execute(_HELD_BY, asked)
    }


def _latest(security: Security, spans: Mapping[str, list[_Span]], today: date) -> _Span:
    found = date.max, date.min
    for era in security:
        for first, last in sorted(spans.get(era.ticker, ())):
            first, last = max(first, era.since), min(last, era.until - date.resolution)
            if first <= min(last, today):
                is_joined = (first - found[1]).days <= 1
                found = (found[0], max(last, found[1])) if is_joined else (first, last)
    return found
