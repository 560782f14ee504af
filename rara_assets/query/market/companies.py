"""Tickers to companies and back, by the snapshots of the SEC's map."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import polars as pl

from rara_assets.catalog.database import value
from rara_assets.contracts import clock
from rara_assets.providers.sec.names import as_cik
from rara_assets.query.market.reading import SPANS, Reading, some_of
from rara_assets.query.market.spellings import spellings


class _Listing(NamedTuple):
    ticker: str
    cik: str
    since: datetime
    holds: bool


def ciks_of(reading: Reading, names: Sequence[str], since: datetime | None = None) -> dict[str, str]:
    """The company of each name that has one. `since` is the earliest time that the caller applies it to."""
    wanted = {name: spellings(name).sec for name in names if not as_cik(name)}
    found = _look_up(reading, "ticker", wanted, since)
    reading.report(
        [name for name in wanted if name not in found],
        "The SEC's ticker map, as this home holds it for that time, lacks {}. Give the CIK instead.",
        lambda: (ticker for (ticker,) in reading.connection.execute("SELECT ticker FROM sec_tickers")),
    )
    ciks = {name: found[name][-1].cik if name in found else as_cik(name) for name in names}
    return {name: cik for name, cik in ciks.items() if cik}


def tickers_of(reading: Reading, names: Sequence[str]) -> dict[str, list[str]]:
    """A ticker stands for itself, and a CIK for all of its company's tickers."""
    wanted = {name: [cik] for name in names if (cik := as_cik(name))}
    found = _look_up(reading, "cik", wanted, None)
    reading.report(
        [name for name in wanted if name not in found],
        "The SEC's ticker map, as this home holds it for that time, has no ticker for the CIK {}. "
        "Run `rara sync sec`, or give the ticker.",
    )
    return {
        name: [each.ticker for each in found[name]] if name in found else [name]
        for name in names
        if name in found or name not in wanted
    }


def _look_up(
    reading: Reading, column: str, wanted: dict[str, list[str]], since: datetime | None
) -> dict[str, list[_Listing]]:
    if not wanted:
        return {}
    clocks = vars(reading.clocks)
    first = value(reading.connection, f"SELECT min(available_at) FROM sec_tickers_spans{SPANS}", clocks)
    if first is None:
        return {}
    as_of = reading.clocks.as_of
    spans = reading.connection.execute(
        f"""SELECT ticker, cik, available_at, holds_at(available_at, available_until, %(at)s::timestamptz)
            FROM sec_tickers_spans{SPANS}
            WHERE {column} = ANY(%(keys)s) AND available_at <= coalesce(%(at)s::timestamptz, 'infinity')
            ORDER BY available_at, ticker""",
        clocks
        | {"at": as_of and max(as_of, first), "keys": [key for keys in wanted.values() for key in keys]},
    )
    by_key = defaultdict(list)
    for listing in map(_Listing._make, spans):
        by_key[getattr(listing, column)].append(listing)

    found, delisted, reused = {}, [], []
    for name, keys in wanted.items():
        if listings := [listing for key in keys for listing in by_key[key]]:
            found[name] = [each for each in listings if each.holds] or listings[-1:]
            delisted += [] if found[name][-1].holds else [name]
            reused += [name] if len({each.cik for each in listings}) > 1 else []
    if found and (earliest := since or as_of) and earliest < first:
        reading.warn(
            f"Ticker history is unknown before this home's first snapshot of the SEC's map, taken on "
            f"{first.astimezone(clock.NEW_YORK):%F}. {some_of(found)} went by that snapshot or a later one, "
            "and may have meant another company then. To be certain, give the "
            f"{'CIK' if column == 'ticker' else 'ticker'}."
        )
    if delisted:
        reading.warn(f"{some_of(delisted)} had left the SEC's ticker map, so the last entry was used.")
    if reused:
        reading.warn(f"{some_of(reused)} earlier meant another company. Give the CIK to read that one.")
    return found


def labelled(
    reading: Reading, rows: pl.DataFrame, ciks: dict[str, str], column: str, lacking: str
) -> pl.DataFrame:
    """Each name's rows in turn, with the name as `asked_as`. A name with none is reported."""
    found = set(rows[column].unique())
    reading.report([name for name, cik in ciks.items() if cik not in found], lacking)
    asked = pl.DataFrame(list(ciks.items()), {"asked_as": pl.String, column: pl.String}, orient="row")
    return asked.join(rows, on=column, maintain_order="left_right")
