"""What Dagster's UI shows of a provider's assets and partitions."""

from collections import defaultdict
from contextlib import suppress
from datetime import date
from typing import Any

import dagster as dg
import polars as pl
from psycopg import sql

from rara_assets.contracts import paths
from rara_assets.contracts.states import Stage
from rara_assets.contracts.tables import Table, names
from rara_assets.database.connections import Connection, Row, rows, value
from rara_assets.home import Home
from rara_assets.orchestration.names import RUN_ID_TAG
from rara_assets.providers.spec import ProviderSpec
from rara_assets.query.spot_checks import latest_partitions, rows_of
from rara_assets.tables.manifests import Entry, Manifest
from rara_assets.tables.parquet_reads import scan_files

_PATHS_SHOWN = 5
_ROWS_SHOWN = 5
_LONGEST_CELL = 80

Metadata = dict[str, Any]


def kinds(spec: ProviderSpec, stage: Stage) -> set[str]:
    if stage is not Stage.STRUCTURED:
        return {"file" if stage is Stage.RAW else "json"}
    in_postgres = {"postgres" for table in spec.tables if table.in_postgres}
    return in_postgres | {"parquet" for table in spec.tables if table.parquet_dataset}


def of_asset(spec: ProviderSpec, stage: Stage) -> Metadata:
    """Where it is, and its columns. With several tables, a column is named `table.column`."""
    if stage is Stage.RAW:
        return {"folder": paths.raw_folder(spec.name)}
    columns = [
        dg.TableColumn(
            column.name if len(spec.tables) == 1 else f"{table.name}.{column.name}",
            column.kind.value,
            column.description,
            dg.TableColumnConstraints(nullable=column.nullable),
        )
        for table in spec.tables
        for column in table.columns
    ]
    tables = {table.name: f"{table.description} {_place(table)}" for table in spec.tables}
    return {"dagster/column_schema": dg.TableSchema(columns), **(tables if stage is Stage.STRUCTURED else {})}


def _place(table: Table) -> str:
    stores = ["PostgreSQL"] if table.in_postgres else []
    stores += [paths.parquet_folder(table.parquet_dataset)] if table.parquet_dataset else []
    return f"In {' and '.join(stores)}, by {', '.join(table.key)}."


def overview(home: Home, spec: ProviderSpec) -> Metadata:
    """The source's rows in all, and a few of each table's latest."""
    with home.database.connect() as connection:
        query = "SELECT coalesce(sum(rows), 0)::bigint FROM table_partitions WHERE source = %s"
        found: Metadata = {"dagster/row_count": value(connection, query, [spec.name])}
        for table in spec.tables:
            if shown := _first_rows(home, connection, table):
                found[f"preview of {table.name}"] = dg.MetadataValue.table(
                    [dg.TableRecord({name: _cell(cell) for name, cell in row.items()}) for row in shown],
                    dg.TableSchema([dg.TableColumn(name) for name in shown[0]]),
                )
    return found


def _first_rows(home: Home, connection: Connection, table: Table) -> list[Row]:
    fields = names(table.fields)
    for partition in latest_partitions(connection, table, 1):
        if table.in_postgres:
            listed = sql.SQL(", ").join(map(sql.Identifier, fields))
            query = sql.SQL("SELECT {} {} LIMIT {}").format(listed, rows_of(table, partition), _ROWS_SHOWN)
            return rows(connection, query)
        with suppress(pl.exceptions.PolarsError, FileNotFoundError):  # the checks tell of a damaged file
            columns = [column for column in table.fields if column.name not in table.partition_by]
            stored = scan_files([str(home.root / partition["path"])], columns).head(_ROWS_SHOWN).collect()
            where = dict(zip(table.partition_by, partition["partition"], strict=True))
            return [{name: (row | where)[name] for name in fields} for row in stored.to_dicts()]
    return []


def _cell(cell: object) -> str:
    return "" if cell is None else str(cell)[:_LONGEST_CELL]


def by_date(manifest: Manifest, dates: list[date], run_id: str) -> dict[date, Metadata]:
    entries: dict[date, list[Entry]] = defaultdict(list)
    for entry in manifest.entries:
        entries[entry.logical_date].append(entry)
    return {day: {**_describe(entries[day]), RUN_ID_TAG: run_id} for day in dates}


def _describe(entries: list[Entry]) -> Metadata:
    files = [entry for entry in entries if entry.path]
    shown = files[:_PATHS_SHOWN]
    metadata: Metadata = {"files": len(files), "bytes": sum(entry.bytes for entry in files)}
    if all(entry.rows is not None for entry in entries):
        metadata["dagster/partition_row_count"] = sum(entry.rows or 0 for entry in entries)
    if shown:
        metadata["path"] = "\n".join(str(entry.path) for entry in shown)
    if checksums := [entry.sha256 for entry in shown if entry.sha256]:
        metadata["sha256"] = "\n".join(checksums)
    return metadata
