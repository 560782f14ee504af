"""One symbol's bars, and the files that hold them."""

from datetime import date

import polars as pl

from rara_assets.contracts.errors import TerminalError, UsageError
from rara_assets.home import Home
from rara_assets.providers.alpaca.spec import DAILY_BARS, INTRADAY_BARS, bars_table
from rara_assets.providers.alpaca.timeframes import timeframe_named
from rara_assets.query.parquet_rows import find_rows


def find_bars(home: Home, symbol: str, day: date | None, timeframe: str | None) -> pl.DataFrame:
    """Without a timeframe: the daily bars, or the intraday ones if there are none."""
    conditions = {"symbol": symbol.strip().upper(), **({"trading_date": str(day)} if day else {})}
    if timeframe:
        try:
            conditions["timeframe"] = timeframe_named(timeframe)
        except ValueError as error:
            raise UsageError(f"{error}.") from None
    for table in [bars_table(conditions["timeframe"])] if timeframe else [DAILY_BARS, INTRADAY_BARS]:
        if (rows := find_rows(home, table, conditions)).height:
            return rows
    kind, when = f"{conditions['timeframe']} " if timeframe else "", f" on {day}" if day else ""
    raise TerminalError(
        f"{home.root} has no {kind}bars of {conditions['symbol']}{when}. If it traded then, add it to "
        "[alpaca] symbols and run `rara sync alpaca`."
    )
