"""Stores a table's partitions in PostgreSQL. Only the rows that differ are written."""

from collections.abc import Collection, Sequence

import polars as pl
from psycopg import sql

from rara_assets.contracts.errors import ContractError
from rara_assets.contracts.frames import with_plain_numbers
from rara_assets.contracts.tables import Column, Partition, Table, names
from rara_assets.database import records
from rara_assets.database.connections import Connection
from rara_assets.tables.fold import Contents


def read(connection: Connection, table: Table, partitions: Collection[Partition]) -> Contents:
    (column,) = table.partition_columns
    values = [value for (value,) in partitions]

    def select(name: str, columns: Sequence[Column]) -> pl.DataFrame:
        relation = sql.SQL("{} WHERE {} = ANY(%s::{}[])").format(
            sql.Identifier(name), sql.Identifier(column.name), sql.SQL(column.kind.value)
        )
        return with_plain_numbers(records.read(connection, columns, relation, [values]), columns)

    # The statistics of a table that is being filled are stale, and would have it scanned for every batch.
    connection.execute("SET LOCAL enable_seqscan = off")
    current, history = select(table.name, table.columns), select(table.history_name, table.history_columns)
    return Contents(
        current.sort(table.key, nulls_last=True), history.sort(*table.key, "available_until", nulls_last=True)
    )


def write(connection: Connection, table: Table, before: Contents, after: Contents) -> None:
    history_key = (*table.key, "superseded_by")
    _write(connection, table.name, table.columns, table.key, before.current, after.current)
    _write(connection, table.history_name, table.history_columns, history_key, before.history, after.history)


def _write(
    connection: Connection,
    name: str,
    columns: tuple[Column, ...],
    key: Sequence[str],
    before: pl.DataFrame,
    after: pl.DataFrame,
) -> None:
    added, changed, removed = after, after.clear(), before
    if before.height:
        differing = after.join(before, on=names(columns), how="anti", nulls_equal=True, maintain_order="left")
        added = differing.join(before, on=key, how="anti", nulls_equal=True, maintain_order="left")
        changed = differing.join(before, on=key, how="semi", nulls_equal=True)
        removed = before.join(after, on=key, how="anti", nulls_equal=True)
    key_columns = [column for column in columns if column.name in key]
    stored = (
        records.delete(connection, name, key_columns, removed),
        records.update(connection, name, columns, key_columns, changed),
        records.insert(connection, name, columns, added),
    )
    # With the table's unique key, equal counts mean that it holds exactly the staged keys.
    if stored != (removed.height, changed.height, added.height):
        raise ContractError(
            f"{name} does not agree with staging: PostgreSQL removed, changed and added {stored} rows, not "
            f"{(removed.height, changed.height, added.height)}. Drop any trigger or rule on that table."
        )
