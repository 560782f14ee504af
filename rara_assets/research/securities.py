"""Resolves a ticker or CIK to securities and companies, by Alpaca's renames and the SEC's ticker map."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date, datetime
from itertools import takewhile
from typing import NamedTuple, cast

import polars as pl

from rara_assets.contracts import clock
from rara_assets.contracts.errors import UsageError, suggest
from rara_assets.contracts.text import printable
from rara_assets.database.connections import value
from rara_assets.providers.finra.spec import SHORT_VOLUME
from rara_assets.providers.sec.spec import as_cik
from rara_assets.providers.tickers import Era, Security, spellings
from rara_assets.research.bar_files import SECURITY, bars_of_securities, security_id
from rara_assets.tables.clocks import Days
from rara_assets.tables.reading import AS_OF, SPANS, Reading, some_of
from rara_assets.tables.status import held_days

Names = str | int | Iterable[str | int]
_IN_FINRA = f"""SELECT EXISTS (
    SELECT FROM short_sale_volume_daily_as_of{AS_OF} WHERE symbol = %(symbol)s AND trade_date = ANY(ARRAY(
    {held_days(SHORT_VOLUME.name)} AND logical_date > %(since)s AND logical_date < %(until)s::date - 1)))"""


class Named(NamedTuple):
    """A security that a name stands for."""

    name: str
    symbol: str  # what its rows are called, in Alpaca's spelling
    security: Security
    is_listed: bool = False  # the name is a CIK, and the SEC's map gives it this security at the read's time
    days: Days = Days()  # narrower if the map gave its ticker to another CIK before or after


class _Listing(NamedTuple):
    cik: str
    ticker: str
    security: Security
    since: date
    until: date
    is_known: bool
    holds: bool


def securities_of(reading: Reading, names: Sequence[str], day: date | None = None) -> list[Named]:
    """Resolve names. A CIK means all of its company's securities, under any ticker that they ever had.

    A ticker means the security that had it on `day`, by default the read's own. If none had it then, it
    means the last one that did, or else the next.
    """
    renames, day = reading.renames, day or reading.today
    options = {
        (name, ticker): renames.holders(ticker, day)
        for name in names
        if not as_cik(name)
        for ticker in spellings(name).alpaca
    }
    vacant = _vacant(reading, options.values())
    found = _of_ciks(reading, [name for name in names if as_cik(name)], day)
    for (name, ticker), holders in options.items():
        found[name].append(Named(name, ticker, next(each for each in holders if each not in vacant)))
    return [each for name in names for each in found[name]]


def eras_of(named: Iterable[Named]) -> pl.DataFrame:
    """List each symbol's tickers, each from `since` to the day before `until`."""
    schema = {"symbol": pl.String(), "ticker": pl.String(), "since": pl.Date(), "until": pl.Date()}
    rows = dict.fromkeys((each.symbol, *era) for each in named for era in each.security)
    return pl.DataFrame(list(rows), schema, orient="row")


def ciks_of(reading: Reading, names: Sequence[str]) -> dict[str, str]:
    """Return the company of each name that has one."""
    named = securities_of(reading, [name for name in names if not as_cik(name)])
    found = ciks_of_securities(reading, named)
    by_name = {each.name: found[each.symbol] for each in named if each.symbol in found}
    return {name: cik for name in names if (cik := as_cik(name) or by_name.get(name))}


def ciks_of_securities(
    reading: Reading, named: Sequence[Named], since: datetime | None = None
) -> dict[str, str]:
    """Return each symbol's company. `since` is the earliest time that the caller applies it to."""
    ciks = {each.symbol: cik for each in named if (cik := as_cik(each.name))}
    wanted = [each for each in named if each.symbol not in ciks]
    of_security, of_ticker = defaultdict(list), defaultdict(set)
    for listing in _listings_of(reading, (each.security for each in wanted)):
        if listing.is_known:
            of_security[listing.security].append(listing)
            of_ticker[listing.ticker].add(listing.cik)
    found, reused = {}, []
    for each in wanted:
        if listings := of_security[each.security]:
            found[each.name] = last = max(reversed(listings), key=lambda listing: listing.holds)
            ciks[each.symbol] = last.cik
            reused += [each.name] if of_ticker[each.symbol] - {last.cik} else []
    _warn_of_map(reading, {name: last.holds for name, last in found.items()}, since, "CIK")
    if reused:
        reading.warn(f"{some_of(reused)} earlier meant another company. Give the CIK to read that one.")
    reading.report(
        dict.fromkeys(each.name for each in wanted if each.name not in found),
        "The SEC's ticker map, as this home holds it for that time, lacks {}. Give the CIK instead.",
        lambda: (ticker for (ticker,) in reading.connection.execute("SELECT ticker FROM sec_tickers")),
    )
    return ciks


def _of_ciks(reading: Reading, names: Sequence[str], day: date) -> dict[str, list[Named]]:
    of_cik, of_security = defaultdict(list), defaultdict(list)
    own = _listings(reading, "cik", {str(as_cik(name)) for name in names})
    for listing in _listings_of(reading, (each.security for each in own)):
        of_cik[listing.cik].append(listing)
        of_security[listing.security].append(listing)
    found: dict[str, list[Named]] = defaultdict(list)
    for name in names:
        listings = sorted(of_cik[str(as_cik(name))], key=lambda each: not each.holds)
        for security in dict.fromkeys(each.security for each in listings):
            ours = [each for each in listings if each.security == security]
            others = [each for each in of_security[security] if each not in ours]
            since = min(each.since for each in ours)
            days = Days(
                max((each.until for each in others if each.until <= since), default=date.min),
                min(
                    (each.since - date.resolution for each in others if each.since >= since), default=date.max
                )
                if all(each.until < date.max for each in ours)
                else date.max,
            )
            ticker = next((era.ticker for era in security if day < era.until), security[-1].ticker)
            found[name].append(Named(name, ticker, security, ours[0].holds, days))
    _warn_of_map(reading, {name: named[0].is_listed for name, named in found.items()}, None, "ticker")
    reading.report(
        [name for name in names if name not in found],
        "The SEC's ticker map, as this home holds it for that time, has no ticker for the CIK {}. "
        "Run `rara sync sec`, or give the ticker.",
    )
    return found


def _vacant(reading: Reading, options: Collection[list[Security]]) -> set[Security]:
    """Find the eras in which nothing had a ticker, of those that come before its first renamed holder.

    No rename tells of a new listing, so it shows only in the SEC's map, the bars or FINRA's files.
    """
    unsure = {
        security: holders
        for holders in options
        if len(holders) > 1
        for security in takewhile(lambda each: len(each) == 1, holders)
    }
    if not unsure:
        return set()
    ciks: dict[Security, set[str]] = defaultdict(set)
    for listing in _listings_of(reading, (each for holders in unsure.values() for each in holders)):
        ciks[listing.security] |= {listing.cik} if listing.is_known else set()
    # The map can trail a rename or lead it, which makes no new company.
    vacant = [
        security
        for security, holders in unsure.items()
        if not ciks[security].difference(*(ciks[each] for each in holders if each != security))
    ]
    eras = [era for (era,) in vacant]
    days = Days(min([date.max, *(era.since for era in eras)]), max([date.min, *(era.until for era in eras)]))
    traded = set()
    for timeframe in reading.alpaca.timeframes:
        bars = bars_of_securities(reading, vacant, days, timeframe, reading.alpaca.feed)
        traded |= set(bars.filter(pl.col("volume") > 0)[SECURITY].unique())
    return {each for each in vacant if security_id(each) not in traded and not _is_in_finra(reading, each[0])}


def _is_in_finra(reading: Reading, era: Era) -> bool:
    """Tell whether FINRA reports the ticker within an era, apart from its first and last day."""
    asked = {"symbol": spellings(era.ticker).finra[0], "since": era.since, "until": era.until}
    return bool(value(reading.connection, _IN_FINRA, vars(reading.clocks) | asked))


def _listings_of(reading: Reading, securities: Iterable[Security]) -> list[_Listing]:
    tickers = {era.ticker for security in securities for era in security}
    return _listings(reading, "ticker", {each for ticker in tickers for each in spellings(ticker).sec})


def _listings(reading: Reading, column: str, keys: Collection[str]) -> list[_Listing]:
    """Read entries of the SEC's map, oldest first. Each is for the security that had its ticker at first."""
    if not keys or (first := _first_snapshot(reading)) is None:
        return []
    at = reading.clocks.as_of and max(reading.clocks.as_of, first)
    spans = reading.connection.execute(
        f"""SELECT ticker, cik, available_at, available_until,
                holds_at(available_at, available_until, %(at)s::timestamptz)
            FROM sec_tickers_spans{SPANS} WHERE {column} = ANY(%(keys)s) ORDER BY available_at, ticker""",
        vars(reading.clocks) | {"at": at, "keys": list(keys)},
    )
    return [
        _Listing(cik, ticker, reading.renames.security(ticker, day), day, end, not at or since <= at, holds)
        for listed, cik, since, until, holds in spans
        for day, end in [(_day(since), _day(until) if until else date.max)]
        for ticker in spellings(listed).alpaca
    ]


def _day(instant: datetime) -> date:
    return instant.astimezone(clock.NEW_YORK).date()


def _first_snapshot(reading: Reading) -> datetime | None:
    query = f"SELECT min(available_at) FROM sec_tickers_spans{SPANS}"
    return cast(datetime | None, value(reading.connection, query, vars(reading.clocks)))


def _warn_of_map(reading: Reading, is_listed: dict[str, bool], since: datetime | None, surer: str) -> None:
    earliest = since or reading.clocks.as_of
    if is_listed and earliest and (first := _first_snapshot(reading)) and earliest < first:
        reading.warn(
            f"Ticker history is unknown before this home's first snapshot of the SEC's map, taken on "
            f"{_day(first)}. {some_of(is_listed)} went by that snapshot or a later one, "
            f"and may have meant another company then. To be certain, give the {surer}."
        )
    if delisted := [name for name, holds in is_listed.items() if not holds]:
        reading.warn(f"{some_of(delisted)} had left the SEC's ticker map, so the last entry was used.")


def labelled(
    reading: Reading, rows: pl.DataFrame, ciks: dict[str, str], column: str, lacking: str
) -> pl.DataFrame:
    """Return each name's rows in turn, with the name as `asked_as`. Report the names that have none."""
    found = set(rows[column].unique())
    reading.report([name for name, cik in ciks.items() if cik not in found], lacking)
    asked = pl.DataFrame(list(ciks.items()), {"asked_as": pl.String, column: pl.String}, orient="row")
    return asked.join(rows, on=column, maintain_order="left_right")


def listed(names: Names) -> list[str]:
    """List one or many names, trimmed and without repeats. Text is split at commas."""
    given = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    if any(each is None or each != each for each in given):
        raise UsageError("One of the names is missing (None or NaN). Remove it; NA may be a real ticker.")
    parts = (part.strip() for each in given for part in str(each).split(","))
    return list(dict.fromkeys(printable(part) for part in parts if part))


def chosen(typed: str, choices: Iterable[str], what: str) -> str:
    known = {choice.lower(): choice for choice in choices}
    if (found := known.get(str(typed).strip().lower().replace("-", "_"))) is None:
        raise UsageError(f"{what} cannot be {typed!r}. {suggest(str(typed), known.values())}")
    return found
