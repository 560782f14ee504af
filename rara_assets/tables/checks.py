"""Checks a table: its rows' lineage, its partitions' counts, and Parquet against manifest and PostgreSQL.

A first pass takes no lock, and compares totals. What it doubts is looked at again, row by row, under the lock
that writers take, so a sync that is under way raises no alarm.
"""

import hashlib
import math
import os
from collections.abc import Collection, Iterator
from decimal import Decimal
from typing import TYPE_CHECKING

from rara_assets.contracts import paths
from rara_assets.contracts.tables import Column, Kind, Partition, Table
from rara_assets.database.connections import Connection, Row, lock, rows, value
from rara_assets.home import Home
from rara_assets.raw.checks import Checked, in_threads, streamed
from rara_assets.runs.source import Fault, FaultKind, damage, rebuild_command
from rara_assets.tables import derived

if TYPE_CHECKING:
    import polars as pl

_SUMS = {
    **dict.fromkeys(Kind, '"{}"'),
    Kind.TEXT: 'octet_length("{}")',
    Kind.DATE: "\"{}\" - date '1970-01-01'",
    Kind.INSTANT: "date_part('epoch', \"{}\")",
    Kind.BOOLEAN: '"{}"::int',
}
_IS_TRACED = """EXISTS (
    SELECT FROM raw_objects raw WHERE raw.raw_path = made.raw_path AND raw.sha256 = made.raw_sha256
        AND (raw.run_id, raw.fetched_at) = (made.run_id, made.ingested_at) AND raw.source = made.source)"""
_LINEAGE = ", ".join(
    f'{name} COLLATE "C" AS {name}' for name in ("source", "run_id", "raw_path", "raw_sha256")
)


def _summed(table: Table) -> list[Column]:
    columns = (*table.fields, table.column("available_at")) if table.parquet_dataset else ()
    return [column for column in columns if column.name not in table.partition_by]


def _totals_query(table: Table, name: str, where: str = "true") -> str:
    """For each partition: its rows, those that lead to no raw object, and each column's total."""
    sums = [
        f"sum({_SUMS[column.kind].format(column.name)}) AS total_{index}"
        for index, column in enumerate(_summed(table) if name == table.name else ())
    ]
    totals = ", ".join(f"sum(total_{index})::numeric" for index in range(len(sums)))
    return f"""
        SELECT coalesce(spelling, ARRAY[part::text COLLATE "C"]) AS partition, sum(count)::bigint AS counted,
            coalesce(sum(count) FILTER (WHERE NOT {_IS_TRACED}), 0) AS untraced,
            ARRAY[{totals}]::numeric[] AS totals
        FROM (SELECT "{table.partition_by[0]}" AS part, {_LINEAGE}, ingested_at,
                  {", ".join(["count(*)", *sums])}
              FROM "{name}" WHERE {where} GROUP BY 1, 2, 3, 4, 5, 6) made
        LEFT JOIN ({recorded_partitions(table)}) recorded USING (part)
        GROUP BY part, spelling"""


def recorded_partitions(table: Table) -> str:
    """A query for the value and the spelling of each partition. PostgreSQL spells some values otherwise."""
    kind = table.column(table.partition_by[0]).kind.value
    # OFFSET keeps the cast away from the partitions of other tables.
    return f"""SELECT partition[1]::{kind} AS part, partition AS spelling, inputs
               FROM table_partitions WHERE table_name = '{table.name}' OFFSET 0"""


def _parquet_totals(table: Table, content: bytes) -> "list[int | float | Decimal | None]":
    import polars as pl

    def summand(column: Column) -> "pl.Expr":
        cell = pl.col(column.name)
        match column.kind:
            case Kind.TEXT:
                return cell.str.len_bytes().cast(pl.Int64)
            case Kind.INSTANT:
                return cell.dt.epoch("us") / 1e6
            case Kind.DATE | Kind.BOOLEAN:
                return cell.cast(pl.Int64)
            case Kind.DECIMAL:
                return cell.cast(pl.Decimal(38, 6))
        return cell.cast(pl.Float64)

    return list(
        pl.scan_parquet(content).select(summand(each).sum() for each in _summed(table)).collect().row(0)
    )


class TableCheck:
    def __init__(self, home: Home, source: str, table: Table) -> None:
        self._home = home
        self._source = source
        self._table = table

    def faults(self, checked: Checked) -> Iterator[Fault]:
        table = self._table
        with self._home.database.connect() as connection:
            if table.in_postgres and not value(connection, "SELECT to_regclass(%s)", [f'"{table.name}"']):
                mend = rebuild_command(self._source)
                yield Fault(FaultKind.TABLE, self._source, table.name, "is missing", mend)
                return
        held = "SELECT partition, rows FROM table_partitions WHERE table_name = %(table)s"
        stored = f"FULL JOIN ({_totals_query(table, table.name)}) stored USING (partition)"
        query = f"""
            SELECT * FROM ({held}) held {stored if table.in_postgres else ""} FULL JOIN (
                SELECT partition, array_agg(ARRAY[path, sha256] ORDER BY length(path)) AS files,
                    (array_agg(rows ORDER BY length(path)))[1] AS file_rows, bool_and(NOT EXISTS (
                        SELECT FROM unnest(inputs) input
                        WHERE NOT EXISTS (SELECT FROM raw_objects WHERE raw_path = input COLLATE "C")
                    )) AS is_traced
                FROM parquet_manifest WHERE table_name = %(table)s GROUP BY partition
            ) files USING (partition)"""
        doubted: set[Partition] = set()
        for row, sizes in in_threads(self._glance, streamed(self._home, query, {"table": table.name})):
            for size in sizes or ():
                checked(size)
            if sizes is None:
                doubted.add(tuple(row["partition"]))
        with self._home.database.connect() as connection:
            if table.in_postgres:
                query = (
                    f"SELECT partition FROM ({_totals_query(table, table.history_name)}) t WHERE untraced > 0"
                )
                doubted |= {tuple(partition) for (partition,) in connection.execute(query)}
            for partition in sorted(doubted):
                with connection.transaction():
                    lock(connection, table.name, partition[:1])
                    found = list(self._examine(connection, partition))
                yield from found
            for path in stray_files(self._home, connection, table):
                mend = rebuild_command(self._source)
                yield Fault(FaultKind.PARQUET, self._source, path, "is not in the manifest", mend)

    def _glance(self, row: Row) -> tuple[Row, list[int] | None]:
        """The sizes of the partition's files, or None if it needs a closer look."""
        table, sizes = self._table, []
        counts = {row["rows"] or 0}
        counts |= {row["counted"] or 0} if table.in_postgres else set()
        counts |= {row["file_rows"] or 0} if table.parquet_dataset else set()
        if len(counts) > 1 or row.get("untraced") or row["is_traced"] is False:
            return row, None
        for path, sha256 in row["files"] or ():
            try:
                content = (self._home.root / path).read_bytes()
            except FileNotFoundError:
                return row, None
            if hashlib.sha256(content).hexdigest() != sha256:
                return row, None
            if row.get("counted") and not all(map(_agree, _parquet_totals(table, content), row["totals"])):
                return row, None
            sizes.append(len(content))
        return row, sizes

    def _examine(self, connection: Connection, partition: Partition) -> Iterator[Fault]:
        table, source = self._table, self._source
        held = derived.partitions_named(connection, table.name, [partition]).get(partition)
        mend = rebuild_for(connection, source, held.inputs if held else ())
        subject, recorded = partition_name(table, partition), held.rows if held else 0

        is_sound = True
        files = derived.parquet_files(
            connection, "table_name = %s AND partition = %s", [table.name, [*partition]]
        )
        for file in files:
            if problem := damage(self._home.disk.sha256(file.path), file.sha256):
                is_sound = False
                yield Fault(FaultKind.PARQUET, source, file.path, problem, mend)
            query = "SELECT count(*) FROM raw_objects WHERE raw_path = ANY(%s)"
            if value(connection, query, [file.inputs]) != len(file.inputs):
                yield Fault(FaultKind.LINEAGE, source, file.path, "has rows of a lost raw object", mend)
        current = min(files, key=lambda file: len(file.path), default=None)
        if table.parquet_dataset and (current.rows if current else 0) != recorded:
            problem = f"has {current.rows if current else 0:,} rows in the manifest, not {recorded:,}"
            yield Fault(FaultKind.PARQUET, source, subject, problem, mend)
        if not table.in_postgres:
            return

        where = f'"{table.partition_by[0]}" = %s::{table.column(table.partition_by[0]).kind.value}'
        both = [rows(connection, _totals_query(table, name, where), partition) for name in _names(table)]
        if untraced := sum(row["untraced"] for side in both for row in side):
            problem = f"has {untraced:,} rows whose lineage leads to no raw object"
            yield Fault(FaultKind.LINEAGE, source, subject, problem, mend)
        elif (counted := sum(row["counted"] for row in both[0])) != recorded:
            problem = f"has {counted:,} rows in PostgreSQL, not {recorded:,}"
            yield Fault(FaultKind.TABLE, source, subject, problem, mend)
        elif current and is_sound and not self._stores_agree(connection, partition, current.path):
            yield Fault(FaultKind.TABLE, source, subject, "differs between PostgreSQL and Parquet", mend)

    def _stores_agree(self, connection: Connection, partition: Partition, path: str) -> bool:
        from rara_assets.tables import parquet_store, postgres_store

        table = self._table
        in_file = parquet_store.decode(
            table, table.columns, {partition: (self._home.root / path).read_bytes()}
        )
        stored = postgres_store.read(connection, table, [partition]).current
        return stored.equals(in_file.sort(table.key, nulls_last=True))


def partition_name(table: Table, partition: Partition) -> str:
    return " ".join([table.name, *map("=".join, zip(table.partition_by, partition, strict=True))])


def rebuild_for(connection: Connection, source: str, inputs: Collection[int]) -> str:
    """The command that makes a partition again from these raw objects."""
    query = "SELECT logical_date FROM raw_objects WHERE source = %s AND sequence = %s"
    return rebuild_command(source, value(connection, query, [source, max(inputs)]) if inputs else None)


def _names(table: Table) -> tuple[str, str]:
    return table.name, table.history_name


def _agree(in_file: int | float | Decimal | None, stored: Decimal | None) -> bool:
    if isinstance(in_file, float):
        return math.isclose(in_file, stored or 0, rel_tol=1e-12)
    return (in_file or 0) == (stored or 0)


def stray_files(home: Home, connection: Connection, table: Table) -> list[str]:
    """Files that a reader of the folder would take for data, and that no writer is about to commit."""
    if not table.parquet_dataset:
        return []
    query = """SELECT found FROM unnest(%s::text[]) found
               WHERE NOT EXISTS (SELECT FROM parquet_manifest WHERE path = found COLLATE "C")"""
    found, batch = [], []
    for dataset in (table.parquet_dataset, table.history_dataset):
        for folder, _, names in os.walk(home.root / paths.parquet_folder(dataset)):
            prefix = folder.removeprefix(f"{home.root}/")
            batch += [f"{prefix}/{name}" for name in names if not name.startswith((".", "_"))]
            if len(batch) >= 5000:
                found += [path for (path,) in connection.execute(query, [batch])]
                batch = []
    found += [path for (path,) in connection.execute(query, [batch])]
    if not found:
        return []
    with connection.transaction():
        lock(connection, table.name)
        return sorted(path for (path,) in connection.execute(query, [found]) if (home.root / path).exists())
