"""Splits and dividends, applied backwards: the newest prices stay as they traded."""

from datetime import date, timedelta
from typing import cast

import polars as pl

from rara_assets.providers.alpaca.spec import CORPORATE_ACTIONS
from rara_assets.providers.alpaca.timeframes import DAILY
from rara_assets.query.market import renames
from rara_assets.query.market.bar_files import known_bars
from rara_assets.query.market.clocks import Days
from rara_assets.query.market.reading import AS_OF, Reading, some_of

ADJUSTMENTS = ("none", "split", "dividend", "all")
_PRICES = ("open", "high", "low", "close", "vwap")
_RATES = ("old_rate", "new_rate", "rate")
_OLDEST_CLOSE = timedelta(days=7)
_DAY = ("symbol", "ex_date")


def adjusted(reading: Reading, bars: pl.DataFrame, adjustment: str, feed: str) -> pl.DataFrame:
    """Adds `price_factor` and `volume_factor`, by which the traded values were multiplied."""
    events = _events(reading, bars)
    price = volume = pl.lit(1.0)
    if adjustment in ("split", "all"):
        price, volume = 1 / pl.col("shares"), pl.col("shares")
    if adjustment in ("dividend", "all"):
        events = _with_cash_factor(reading, events, bars, feed)
        price *= pl.col("cash_factor")
    factors = (
        events.with_columns(price_factor=price, volume_factor=volume)
        .sort(_DAY)
        .select(*_DAY, pl.col("price_factor", "volume_factor").cum_prod(reverse=True).over("symbol"))
    )
    return (
        bars.join_asof(
            factors,
            left_on="trading_date",
            right_on="ex_date",
            by="symbol",
            strategy="forward",
            allow_exact_matches=False,
            check_sortedness=False,
        )
        .drop("ex_date")
        .with_columns(pl.col("price_factor", "volume_factor").fill_null(1.0))
        .with_columns(pl.col(_PRICES) * pl.col("price_factor"), pl.col("volume") * pl.col("volume_factor"))
    )


def _events(reading: Reading, bars: pl.DataFrame) -> pl.DataFrame:
    """For each symbol and ex-date: the shares that one share became, and the cash that it was paid."""
    eras = renames.eras(reading, renames.lookup_days(bars))
    actions = reading.select(
        [CORPORATE_ACTIONS.column(name) for name in ("symbol", "action_type", "ex_date", *_RATES)],
        f"""corporate_actions_as_of{AS_OF} WHERE symbol = ANY(%(tickers)s) AND action_type <> 'name_change'
            AND ex_date > %(first)s AND available_at <= %(present)s""",
        tickers=eras["ticker"].unique().to_list(),
        first=bars["trading_date"].min(),
        present=reading.clocks.present,
    )
    kind, rate = pl.col("action_type"), pl.col("rate")
    shares = (
        pl.when(kind == "stock_dividend")
        .then(1 + rate)
        .when(kind != "cash_dividend")
        .then(pl.col("new_rate") / pl.col("old_rate"))
        .otherwise(1.0)
    )
    own = (
        eras.join(actions.rename({"symbol": "ticker"}).cast(dict.fromkeys(_RATES, pl.Float64)), on="ticker")
        .filter(pl.col("ex_date").is_between("since", "until", closed="left"))
        .join(bars.group_by("symbol").agg(first_day=pl.col("trading_date").min()), on="symbol")
        .filter(pl.col("ex_date") > pl.col("first_day"))
        .with_columns(shares=shares, cash=pl.when(kind == "cash_dividend").then(rate).otherwise(0.0))
    )
    is_sound = pl.col("shares").is_finite() & (pl.col("shares") > 0)
    _warn(reading, own.filter(~is_sound), "The split of {} has no usable ratio, and was not applied.")
    return own.filter(is_sound).group_by(_DAY).agg(pl.col("shares").product(), pl.col("cash").sum())


def _with_cash_factor(reading: Reading, events: pl.DataFrame, bars: pl.DataFrame, feed: str) -> pl.DataFrame:
    """A dividend is measured against the close before it, which may lie outside the days asked for."""
    paying = events.filter(pl.col("cash") > 0)
    if paying.is_empty():
        return events.with_columns(cash_factor=1.0)
    first, last = cast(date, paying["ex_date"].min()) - _OLDEST_CLOSE, cast(date, paying["ex_date"].max())
    at_hand = [bars] if bars["timeframe"][0] == DAILY else []
    if at_hand:
        first = max(first, cast(date, bars["trading_date"].max()) + date.resolution)
    others = known_bars(reading, set(paying["symbol"]), Days(first, last), DAILY, feed, lineage=False)
    measured = events.sort(_DAY).join_asof(
        pl.concat(each.select("symbol", "trading_date", "close") for each in [*at_hand, others]),
        left_on="ex_date",
        right_on="trading_date",
        by="symbol",
        tolerance=_OLDEST_CLOSE,
        allow_exact_matches=False,
        check_sortedness=False,
    )
    factor = 1 - pl.col("cash") * pl.col("shares") / pl.col("close")
    is_usable = factor.is_between(0, 1, closed="right").fill_null(False)
    _warn(
        reading,
        measured.filter((pl.col("cash") > 0) & ~is_usable),
        "The dividend of {} was not applied: no daily close above it is held for the week before. "
        "Sync the daily bars of those days.",
    )
    return measured.with_columns(cash_factor=pl.when(is_usable).then(factor).otherwise(1.0))


def _warn(reading: Reading, events: pl.DataFrame, message: str) -> None:
    if events.height:
        listed = [f"{symbol} on {day}" for symbol, day in events.select(_DAY).sort(_DAY).rows()]
        reading.warn(message.format(some_of(listed)))
