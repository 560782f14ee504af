"""Per source: state, freshness, gaps, quarantine and disk."""

from datetime import date

from rara_assets.catalog import raw_objects, runs
from rara_assets.catalog.database import Connection, Row, rows
from rara_assets.contracts import clock
from rara_assets.contracts.states import Mode
from rara_assets.home import Home
from rara_assets.ingest.holdings import CatalogHoldings
from rara_assets.providers.registry import provider_names
from rara_assets.query.dataset_catalog import source_states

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
        return providers + [_document_status(connection, each) for each in source_states(home, connection)]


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
    return {"source": source, "on": is_on, **held, "gaps": _gaps(home, connection, source) if is_on else []}


def _gaps(home: Home, connection: Connection, source: str) -> list[date]:
    """The days that a sync would ask for."""
    from rara_assets.providers.port import Request

    provider, holdings = home.provider(source), CatalogHoldings(home.disk, connection, source)
    request = Request(Mode.POLL, provider.start(holdings), clock.today())
    return sorted(set(provider.gaps(holdings, request)))
