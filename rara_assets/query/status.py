"""Per source: state, freshness, gaps, quarantine and disk."""

import os
from contextlib import suppress

from rara_assets.catalog import raw_objects, runs
from rara_assets.catalog.database import Connection, Row, rows, value
from rara_assets.home import Home
from rara_assets.providers.registry import provider_names
from rara_assets.query.dataset_catalog import source_states
from rara_assets.query.freshness import is_disabled, level_at, staleness

_EITHER_LANE = """
    (SELECT status FROM job_runs WHERE source = %(s)s ORDER BY number DESC LIMIT 1) AS last_run,
    (SELECT finished_at FROM job_runs WHERE source = %(s)s AND status = 'completed'
     ORDER BY number DESC LIMIT 1) AS last_success_at,
    (SELECT count(*) FROM quarantine WHERE source = %(s)s AND state = 'open') AS quarantined,
    (SELECT coalesce(sum(payload_bytes), 0)::bigint FROM raw_objects WHERE source = %(s)s) AS raw_bytes"""


def source_status(home: Home) -> list[Row]:
    with home.database.connect() as connection:
        runs.reap(connection)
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
    from rara_assets.query.gaps import find_gaps

    days = find_gaps(home, connection, home.provider(source))
    return {"gaps": days.open_days, "days": days}


def _freshness(home: Home, connection: Connection, status: Row) -> Row:
    source = status["source"]
    return {
        "disabled": is_disabled(home, connection, source),
        "level_at": level_at(home, connection, source),
        "behind": staleness(home, connection, source) if status["on"] else None,
    }
