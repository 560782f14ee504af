"""Bars follow a company through its renames, while actions and FINRA use the ticker of the day."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import date

import polars as pl

from rara_assets.query.market.reading import Reading

_ERA = pl.Schema({"symbol": pl.String(), "ticker": pl.String(), "since": pl.Date(), "until": pl.Date()})
_Renames = Mapping[str, list[tuple[date, str]]]


def lookup_days(bars: pl.DataFrame) -> dict[str, date | None]:
    return dict(bars.group_by("symbol").agg(pl.col("symbol_asof").max()).rows())


def eras(reading: Reading, looked_up_on: Mapping[str, date | None]) -> pl.DataFrame:
    """Each symbol's tickers, from `since` to the day before `until`.

    It uses renames after `as_of` too: the stored symbol already has them, and they only tell whose rows
    are whose.
    """
    earlier, later = defaultdict(list), defaultdict(list)
    for day, old, new in reading.connection.execute(
        """SELECT ex_date, symbol, new_symbol FROM corporate_actions_as_of(NULL, %s::timestamptz)
           WHERE action_type = 'name_change' AND symbol <> new_symbol""",
        [reading.clocks.ingested_by],
    ):
        earlier[new].append((day, old))
        later[old].append((day, new))
    rows = [
        (symbol, *era)
        for symbol, day in looked_up_on.items()
        for era in (_eras(symbol, day, earlier, later) if day else [(symbol, date.min, date.max)])
    ]
    return pl.DataFrame(rows, _ERA, orient="row")


def _eras(symbol: str, day: date, earlier: _Renames, later: _Renames) -> Iterator[tuple[str, date, date]]:
    starts = []
    ticker, bound = symbol, day
    while rename := max((each for each in earlier[ticker] if each[0] <= bound), default=None):
        starts.append((rename[0], ticker))
        ticker, bound = rename[1], rename[0] - date.resolution
    starts = [(date.min, ticker), *reversed(starts)]
    ticker, bound = symbol, day
    while rename := min((each for each in later[ticker] if each[0] > bound), default=None):
        starts.append(rename)
        bound, ticker = rename
    ends = [*(since for since, _ in starts[1:]), date.max]
    return ((ticker, since, until) for (since, ticker), until in zip(starts, ends, strict=True))
