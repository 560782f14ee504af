"""Quick checks of what a source wrote last. Each gives its faults; `rara verify` reads everything."""

from collections.abc import Iterator

import polars as pl
from psycopg import sql

from rara_assets.contracts import paths
from rara_assets.contracts.documents import DocumentStage
from rara_assets.contracts.errors import ContractError
from rara_assets.contracts.tables import Table
from rara_assets.database.connections import Connection, Row, rows, value
from rara_assets.datasets import document_sources, manifests
from rara_assets.home import Home
from rara_assets.providers.registry import provider_spec
from rara_assets.raw import quarantine, raw_files
from rara_assets.tables.parquet_reads import scan_files

PARTITIONS_CHECKED = 20  # of each table
_RAW_OBJECTS_CHECKED = 50  # of each partition
_CITED = ("raw_path", "raw_sha256")


def latest_partitions(connection: Connection, table: Table, most: int = PARTITIONS_CHECKED) -> list[Row]:
    """The last to be written, each with its Parquet file, if it has one."""
    return rows(
        connection,
        """SELECT partition, held.rows, (
               SELECT path FROM parquet_manifest file
               WHERE (file.table_name, file.partition) = (held.table_name, held.partition)
                   AND starts_with(path, %s)) AS path
           FROM (SELECT * FROM table_partitions WHERE table_name = %s AND rows > 0
                 ORDER BY updated_at DESC, partition DESC LIMIT %s) held""",
        [f"{paths.parquet_folder(str(table.parquet_dataset))}/", table.name, most],
    )


def rows_of(table: Table, partition: Row) -> sql.Composed:
    """The FROM and WHERE of a partition in PostgreSQL."""
    column = table.column(table.partition_by[0])
    return sql.SQL("FROM {} WHERE {} = {}::{}").format(
        sql.Identifier(table.name),
        sql.Identifier(column.name),
        sql.Literal(partition["partition"][0]),
        sql.SQL(column.kind.value),
    )


def _stored(home: Home, connection: Connection, source: str) -> Iterator[tuple[str, int, list[Row] | None]]:
    """Each store's copy of the latest partitions: its name, the rows that were merged, and its rows counted
    by raw object, or None if it cannot be read."""
    for table in provider_spec(source).tables:
        for partition in latest_partitions(connection, table):
            if table.in_postgres:
                query = sql.SQL("SELECT raw_path, raw_sha256, count(*) AS len {} GROUP BY 1, 2")
                name = f"{table.name} {partition['partition'][0]}"
                yield name, partition["rows"], rows(connection, query.format(rows_of(table, partition)))
            if path := partition["path"]:
                try:
                    file = scan_files([str(home.root / path)], [*map(table.column, _CITED)])
                    counted = file.group_by(_CITED).len().collect().to_dicts()
                except (pl.exceptions.PolarsError, FileNotFoundError):
                    counted = None
                yield path, partition["rows"], counted


def provider_lineage(home: Home, connection: Connection, source: str) -> Iterator[str]:
    cited = {
        (each["raw_path"], each["raw_sha256"]): name
        for name, _, counted in _stored(home, connection, source)
        for each in (counted or [])[:_RAW_OBJECTS_CHECKED]
    }
    for (raw_path, sha256), name in cited.items():
        try:
            sidecar = raw_files.read_sidecar(home.disk, str(raw_path))
        except ContractError as error:
            yield f"{name}: {error}"
            continue
        file = home.root / raw_path
        if sidecar.sha256 != sha256 or not file.exists() or file.stat().st_size != sidecar.payload_bytes:
            yield f"{name} cites {raw_path}, which is missing or has changed. Restore it from a backup."


def provider_reconciliation(home: Home, connection: Connection, source: str) -> Iterator[str]:
    for name, merged, counted in _stored(home, connection, source):
        if counted is None:
            yield f"{name} cannot be read. Run `rara rebuild {source}`."
        elif (found := sum(each["len"] for each in counted)) != merged:
            yield f"{name} has {found:,} rows, but {merged:,} were written. Run `rara rebuild {source}`."
    yield from _quarantined(connection, source)


def document_lineage(home: Home, connection: Connection, source: str) -> Iterator[str]:
    day = value(connection, "SELECT max(logical_date) FROM dataset_versions WHERE source = %s", [source])
    for stage in DocumentStage if day else ():
        try:
            manifest = manifests.read_manifest(connection, source, stage, [day])
            manifests.check_manifest(home.disk, manifest, thorough=False)
        except ContractError as error:
            yield str(error)


def document_reconciliation(home: Home, connection: Connection, source: str) -> Iterator[str]:
    state = document_sources.get(connection, source)
    if waiting := state.last_page - state.published_page:
        yield f"Pages that were fetched but not published: {waiting:,}. Run `rara sync {source}`."
    yield from _quarantined(connection, source)


def _quarantined(connection: Connection, source: str) -> Iterator[str]:
    # Only the provider can correct an odd record, and its object is loaded.
    query = """SELECT count(*) FROM quarantine
               WHERE source = %s AND state = 'open' AND details ->> 'cause' IS DISTINCT FROM %s"""
    if count := value(connection, query, [source, quarantine.ODD_RECORDS]):
        yield f"Objects that were fetched but could not be loaded: {count:,}. `rara quarantine` lists them."
