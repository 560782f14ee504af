"""Per source: state, freshness, gaps, quarantine and disk."""

import os
from contextlib import suppress
from datetime import datetime, timedelta

from rara_assets.contracts import clock
from rara_assets.contracts.documents import SourceState
from rara_assets.contracts.states import Mode
from rara_assets.database.connections import Connection, Row, rows, value
from rara_assets.datasets import document_sources
from rara_assets.datasets.summaries import source_states
from rara_assets.home import Home
from rara_assets.providers.registry import provider_names
from rara_assets.raw import raw_objects
from rara_assets.runs import job_runs, marks
from rara_assets.tables.calendar import LONGEST_CLOSURE
from rara_assets.tables.planning import CatalogHoldings

_EITHER_LANE = """
    (SELECT status FROM job_runs WHERE source = %(s)s ORDER BY number DESC LIMIT 1) AS last_run,
    (SELECT finished_at FROM job_runs WHERE source = %(s)s AND status = 'completed'
     ORDER BY number DESC LIMIT 1) AS last_success_at,
    (SELECT count(*) FROM quarantine WHERE source = %(s)s AND state = 'open') AS quarantined,
    (SELECT coalesce(sum(payload_bytes), 0)::bigint FROM raw_objects WHERE source = %(s)s) AS raw_bytes"""


def source_status(home: Home) -> list[Row]:
    with home.database.connect() as connection:
        job_runs.reap(connection)
        providers = [
            _provider_status(home, connection, name)
            for name in provider_names()
            if name in home.settings.providers or raw_objects.newest(connection, name)
        ]
        documents = [_document_status(connection, each) for each in source_states(home, connection)]
        sources = [*providers, *documents]
        _share_catalog(connection, sources)
        return [each | _freshness(home, connection, each) for each in sources]


def _share_catalog(connection: Connection, sources: list[Row]) -> None:
    """Divide the rest of the database among the sources, by their numbers of raw objects and documents."""
    rest = value(connection, "SELECT pg_database_size(current_database())")
    rest -= sum(each.get("postgres_bytes", 0) for each in sources)
    query = """SELECT (SELECT coalesce(max(sequence), 0) FROM raw_objects WHERE source = %(s)s)
                   + (SELECT coalesce(sum(records), 0) FROM document_pages WHERE source = %(s)s)"""
    weights = [value(connection, query, {"s": each["source"]}) for each in sources]
    for each, weight in zip(sources, weights, strict=True):
        each["catalog_bytes"] = max(rest, 0) * weight // (sum(weights) or 1)


def _staging_bytes(home: Home, source: str) -> int:
    """Measure staging on the disk, since users may delete it."""
    folders = os.walk(home.disk.full(f"data/staging/{source}"))
    total = 0
    for folder, _, names in folders:
        for name in names:
            with suppress(FileNotFoundError):
                total += os.stat(f"{folder}/{name}").st_size  # noqa: PTH116
    return total


def _document_status(connection: Connection, state: Row) -> Row:
    """With the keys of a provider's, so that one table shows both. Its rows are its documents."""
    (held,) = rows(
        connection,
        f"""SELECT {_EITHER_LANE},
               (SELECT min(logical_date) FROM document_pages WHERE source = %(s)s) AS first_date,
               (SELECT max(logical_date) FROM document_pages WHERE source = %(s)s) AS latest_date,
               (SELECT coalesce(sum(bytes), 0)::bigint FROM dataset_packs WHERE source = %(s)s)
                   AS artifact_bytes""",
        {"s": state["source"]},
    )
    return {**state, **held, "rows": state["documents"], "gaps": []}


def _provider_status(home: Home, connection: Connection, source: str) -> Row:
    (held,) = rows(
        connection,
        f"""SELECT {_EITHER_LANE},
               (SELECT min(logical_date) FROM table_partitions WHERE source = %(s)s) AS first_date,
               (SELECT max(logical_date) FROM table_partitions WHERE source = %(s)s) AS latest_date,
               (SELECT coalesce(sum(rows), 0)::bigint FROM table_partitions WHERE source = %(s)s) AS rows,
               (SELECT coalesce(sum(bytes), 0)::bigint FROM parquet_manifest
                WHERE table_name = ANY(%(tables)s)) AS parquet_bytes,
               (SELECT coalesce(sum(pg_total_relation_size(to_regclass(name || suffix))), 0)::bigint
                FROM unnest(%(tables)s::text[]) name, unnest('{{"",_history}}'::text[]) suffix)
                   AS postgres_bytes""",
        {"s": source, "tables": [table.name for table in home.provider(source).spec.tables]},
    )
    is_on = source in home.settings.providers
    return {
        "source": source,
        "on": is_on,
        **held,
        "staging_bytes": _staging_bytes(home, source),
        **(_gaps(home, connection, source) if is_on else {"gaps": []}),
    }


def _gaps(home: Home, connection: Connection, source: str) -> Row:
    """`gaps` are the days that a sync would ask for, and `days` tells why each empty day is so."""
    from rara_assets.tables.gaps import find_gaps

    days = find_gaps(home, connection, home.provider(source))
    return {"gaps": days.open_days, "days": days}


def _freshness(home: Home, connection: Connection, status: Row) -> Row:
    source = status["source"]
    return {
        "disabled": is_disabled(home, connection, source),
        "level_at": level_at(home, connection, source),
        "behind": staleness(home, connection, source) if status["on"] else None,
    }


_LONGEST_SILENCE = timedelta(days=1)


def is_disabled(home: Home, connection: Connection, source: str) -> bool:
    if source in provider_names():
        return marks.is_provider_disabled(home, source)
    state = document_sources.get(connection, source)
    return state.state == SourceState.DISABLED or state.disable_requested


def level_at(home: Home, connection: Connection, source: str) -> datetime | None:
    """When the home was last known to hold all that the source had."""
    polled_at = value(
        connection,
        """SELECT finished_at FROM job_runs
           WHERE source = %s AND mode = 'poll' AND status IN ('completed', 'quarantined')
           ORDER BY number DESC LIMIT 1""",
        [source],
    )
    return max(filter(None, (polled_at, marks.checked_at(home, source))), default=None)


def staleness(home: Home, connection: Connection, source: str) -> str | None:
    """Why a source that is on is stale. None if it is fresh."""
    if source in home.settings.documents:
        poll_seconds = home.settings.documents[source].lane.poll_seconds
    elif (provider := home.provider(source)).spec.trading_days_only:
        from rara_assets.providers.port import Request

        holdings, today = CatalogHoldings(home.disk, connection, source), clock.today()
        days = holdings.trading_days(max(provider.start(holdings), today - LONGEST_CLOSURE), today)
        for day in [day for day in days if provider.spec.publication.is_overdue(day)][-1:]:
            if day in provider.gaps(holdings, Request(Mode.POLL, day, day)):
                return f"It lacks the latest trading day, {day}."
        return None
    else:
        poll_seconds = provider.poll_seconds
    if (since := level_at(home, connection, source)) is None:
        return "It has never been synced."
    if clock.now() - since > max(_LONGEST_SILENCE, timedelta(seconds=2 * poll_seconds)):
        return f"It was last up to date at {since:%Y-%m-%d %H:%M} UTC."
    return None
