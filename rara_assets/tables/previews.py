"""Counts each table's rows, and shows a few of its latest."""

from collections.abc import Mapping
from contextlib import suppress

import polars as pl
from psycopg import sql

from rara_assets.contracts.tables import Table, names
from rara_assets.database.connections import Connection, Row, rows
from rara_assets.home import Home
from rara_assets.providers.spec import ProviderSpec
from rara_assets.runs.source import TableState
from rara_assets.tables.checks import latest_partitions, rows_of
from rara_assets.tables.parquet_reads import scan_files

_ROWS_SHOWN = 5


def changed_tables(home: Home, spec: ProviderSpec, known: Mapping[str, str | None]) -> list[TableState]:
    """Describe each table that has been written, unless `known` has its current version."""
    query = """SELECT table_name, sum(rows)::bigint,
                   concat_ws('-', sum(rows), extract(epoch FROM max(updated_at)))
               FROM table_partitions WHERE source = %s GROUP BY 1 ORDER BY 1"""
    tables = {table.name: table for table in spec.tables}
    with home.database.connect() as connection:
        return [
            TableState(name, version, count, _first_rows(home, connection, tables[name]))
            for name, count, version in connection.execute(query, [spec.name]).fetchall()
            if name in tables and known.get(name) != version
        ]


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
