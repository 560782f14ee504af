"""Per source: state, freshness, gaps, quarantine and disk."""

from rara_assets.catalog import raw_objects, runs
from rara_assets.catalog.database import Connection, Row, rows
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
        return [each | _freshness(home, connection, each) for each in (*providers, *documents)]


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
