"""Daily and intraday bars."""

import polars as pl

from rara_assets.contracts.errors import UsageError
from rara_assets.providers.alpaca.spec import AlpacaSettings
from rara_assets.providers.alpaca.timeframes import DAILY, timeframe_named
from rara_assets.query.market.adjustments import ADJUSTMENTS, adjusted
from rara_assets.query.market.bar_files import known_bars, latest_symbols
from rara_assets.query.market.clocks import Days
from rara_assets.query.market.companies import tickers_of
from rara_assets.query.market.reading import Reading
from rara_assets.query.market.spellings import Names, chosen, listed, spellings

_FEEDS = ("sip", "iex", "otc")


def read_bars(
    reading: Reading,
    names: Names | None,
    days: Days,
    timeframe: str | None = None,
    adjust: str | None = None,
    feed: str | None = None,
    *,
    lineage: bool = True,
) -> pl.DataFrame:
    tickers = None if names is None else tickers_of(reading, listed(names))
    bars = bars_of(reading, tickers, days, timeframe, adjust, feed, lineage=lineage)
    return bars.with_columns(symbol_asof=pl.lit(None, pl.Date)) if reading.clocks.as_of else bars


def bars_of(
    reading: Reading,
    tickers: dict[str, list[str]] | None,
    days: Days,
    timeframe: str | None,
    adjust: str | None,
    feed: str | None,
    *,
    lineage: bool = True,
) -> pl.DataFrame:
    """With `symbol_asof` not yet masked."""
    settings = reading.home.settings.providers.get("alpaca")
    if not isinstance(settings, AlpacaSettings):
        settings = AlpacaSettings()
    usual = DAILY if DAILY in settings.timeframes else settings.timeframes[0]
    try:
        timeframe = timeframe_named(timeframe or usual)
    except ValueError as error:
        raise UsageError(f"{error}.") from None
    reading.adjustment = adjustment = chosen(adjust or "none", ADJUSTMENTS, "adjust")
    feed = chosen(feed or settings.feed, _FEEDS, "feed")
    reading.check_settled("alpaca")

    symbols = {
        name: {symbol for ticker in each for symbol in spellings(ticker).alpaca}
        for name, each in (tickers or {}).items()
    }
    wanted = None if tickers is None else set().union(*symbols.values())
    bars = known_bars(reading, wanted, days, timeframe, feed, lineage=lineage)
    if symbols:
        found = set(bars["symbol"].unique())
        reading.report(
            [name for name, each in symbols.items() if found.isdisjoint(each)],
            f"This home has no bars of {{}}{days} ({timeframe}, {feed}){reading.limits}. If it traded, "
            "add it to [alpaca] symbols and run `rara sync alpaca`.",
            lambda: latest_symbols(reading, timeframe),
        )
    if adjustment != "none":
        bars = adjusted(reading, bars, adjustment, feed)
    return bars.with_columns(adjustment=pl.lit(adjustment))
