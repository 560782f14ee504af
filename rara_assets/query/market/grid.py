"""A panel's trading days by its symbols, and which version of a value held at each close."""

from collections.abc import Sequence
from datetime import date

import numpy as np
import polars as pl

from rara_assets.catalog import calendar
from rara_assets.contracts import frames
from rara_assets.query.market.clocks import Days
from rara_assets.query.market.reading import Reading


def closed_sessions(reading: Reading, days: Days) -> pl.DataFrame:
    """A day that has not closed has no row."""
    with reading.home.database.connect() as connection:  # the calendar may have to be written
        sessions = calendar.trading_days(connection, days.first, days.last)
    present = reading.clocks.present
    closed = [(each.trading_date, each.closes_at) for each in sessions if each.closes_at <= present]
    return pl.DataFrame(closed, {"trading_date": pl.Date, "closes_at": frames.INSTANT}, orient="row")


class Grid:
    def __init__(self, sessions: pl.DataFrame, symbols: Sequence[str]) -> None:
        self.sessions = sessions
        self.symbols = pl.Series("symbol", symbols, pl.String).to_frame()
        dates = sessions["trading_date"]
        self.days = Days(dates[0], dates[-1]) if sessions.height else Days(date.max, date.min)

    def rows(self) -> pl.DataFrame:
        rows = self.sessions.join(self.symbols, how="cross", maintain_order="left_right")
        return rows.select("trading_date", "symbol", "closes_at")

    def at_each_close(self, spans: pl.DataFrame, *columns: pl.Expr) -> pl.DataFrame:
        """For each row, the last of `spans` that holds at its close. Spans without a symbol are for all."""
        closes, is_shared = self.sessions["closes_at"], "symbol" not in spans.columns
        lanes = (
            np.zeros(spans.height, int)
            if is_shared
            else self.symbols["symbol"].search_sorted(spans["symbol"]).to_numpy()
        )
        first = closes.search_sorted(spans["available_at"], "left").to_numpy()
        stop = closes.search_sorted(spans["available_until"], "left").to_numpy()
        is_open = spans["available_until"].is_null().to_numpy() | (stop == len(closes))

        # Most spans never end, and for those a running maximum does.
        best = np.full((len(closes) + 1, 1 if is_shared else self.symbols.height), -1, np.int32)
        np.maximum.at(best, (first[is_open], lanes[is_open]), np.flatnonzero(is_open).astype(np.int32))
        np.maximum.accumulate(best, axis=0, out=best)
        for span in np.flatnonzero(~is_open & (first < stop)):
            held = best[first[span] : stop[span], lanes[span]]
            held[held < span] = span
        picks = pl.Series(np.broadcast_to(best[:-1], (len(closes), self.symbols.height)).ravel())
        return spans.select(columns).select(pl.all().gather(picks.replace(-1, None)))
