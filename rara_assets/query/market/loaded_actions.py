"""Tells for which tickers and days the corporate actions are completely loaded."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date, datetime

from rara_assets.catalog import checkpoints
from rara_assets.catalog.database import Connection
from rara_assets.contracts.coverage import Coverage
from rara_assets.providers.alpaca.action_parsing import SET_ASIDE
from rara_assets.providers.alpaca.actions import ACTIONS, ACTIONS_TYPE, ARRIVE_WITHIN
from rara_assets.providers.alpaca.spec import SPEC


def loaded_days(
    connection: Connection, tickers: Collection[str], ingested_by: datetime | None
) -> dict[str, Coverage]:
    """Each ticker's ex-dates for which every type was asked for and loaded. One with none is left out."""
    held = checkpoints.coverage(connection, SPEC.name, ACTIONS, tickers)
    if ingested_by is None:
        return held
    # A reply that repeats the last is not stored. So what was held then counts as complete up to the
    # first action that lies past its end and came later.
    found = connection.execute(
        """SELECT ticker, first_date, (
               SELECT min(ex_date) - 1 FROM corporate_actions
               WHERE symbol = ticker AND ex_date > last_date AND ingested_at > %(by)s)
           FROM (
               SELECT ticker, min(own.first_date) AS first_date, max(own.last_date) AS last_date
               FROM raw_objects, json_to_recordset(sidecar -> 'checkpoints')
                   AS own (stream text, entities text[], first_date date, last_date date),
                   unnest(own.entities) ticker
               WHERE source = %(source)s AND object_type = %(type)s AND state = 'loaded'
                   AND fetched_at <= %(by)s AND own.stream = %(stream)s AND ticker = ANY(%(tickers)s)
               GROUP BY ticker
           ) fetched""",
        {"source": SPEC.name, "type": ACTIONS_TYPE, "stream": ACTIONS, "by": ingested_by, "tickers": [*held]},
    )
    return {
        ticker: Coverage(
            tuple(
                (max(first, since), min(last, until or date.max))
                for first, last in held[ticker].spans
                if since <= last and first <= (until or date.max)
            )
        )
        for ticker, since, until in found
    }


def set_aside(
    connection: Connection, tickers: Collection[str], ingested_by: datetime | None
) -> dict[str, list[tuple[str, date, date]]]:
    """Each ticker's actions that could not be used: the type, and the first and last possible ex-date."""
    found = defaultdict(list)
    for ticker, kind, ex_date, processed in connection.execute(
        """SELECT symbol, sub_type, ex_date, process_date
           FROM corporate_actions_as_of(NULL, %(by)s::timestamptz) note
           WHERE action_type = %(note)s AND symbol = ANY(%(tickers)s) AND NOT EXISTS (
               SELECT FROM corporate_actions_as_of(NULL, %(by)s::timestamptz)
               WHERE (symbol, action_type, action_id) = (note.symbol, note.sub_type, note.action_id))
           ORDER BY ex_date""",
        {"by": ingested_by, "note": SET_ASIDE, "tickers": list(tickers)},
    ):
        found[ticker].append((kind, ex_date - ARRIVE_WITHIN if ex_date == processed else ex_date, ex_date))
    return dict(found)
