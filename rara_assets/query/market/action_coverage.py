"""Tells for which days a security's corporate actions are loaded."""

from collections.abc import Collection, Iterable, Mapping
from datetime import date

import polars as pl

from rara_assets.catalog import checkpoints
from rara_assets.providers.alpaca.actions import ACTIONS, ACTIONS_TYPE
from rara_assets.providers.tickers import Security
from rara_assets.query.market.bar_files import SECURITY, security_with_id
from rara_assets.query.market.reading import Reading

_Span = tuple[date, date]
_SPLITS_AND_DIVIDENDS = "corporate_actions"  # the stream of releases that fetched no other types
# A reply that repeats the last is not stored. So what was held at a time counts as complete up to the
# first action that lies past its end and came later.
_HELD_BY = """
    SELECT ticker, first_date, (SELECT min(ex_date) - 1 FROM corporate_actions
                                WHERE symbol = ticker AND ex_date > last_date AND ingested_at > %(by)s)
    FROM (
        SELECT ticker, min(own.first_date) AS first_date, max(own.last_date) AS last_date
        FROM raw_objects, json_to_recordset(sidecar -> 'checkpoints')
            AS own (stream text, entities text[], first_date date, last_date date),
            unnest(own.entities) ticker
        WHERE source = 'alpaca' AND object_type = %(type)s AND state = 'loaded' AND fetched_at <= %(by)s
            AND own.stream = %(stream)s AND ticker = ANY(%(tickers)s)
        GROUP BY ticker
    ) fetched"""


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
    asked = {"type": ACTIONS_TYPE, "stream": stream, "by": by, "tickers": list(held)}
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
