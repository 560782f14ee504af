"""Moves frames into and out of record tables."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import polars as pl
from psycopg import ClientCursor, sql

from rara_assets.contracts import frames
from rara_assets.contracts.tables import Column, Kind
from rara_assets.database.connections import Connection

_AS_INTEGERS = {
    Kind.BOOLEAN: "{}::int",
    Kind.DATE: "({} - date '1970-01-01')",
    Kind.INSTANT: "(extract(epoch FROM {}) * 1000000)::bigint",
}
_SEPARATOR = "\0"  # which no text in PostgreSQL can hold


def _listed(columns: Sequence[Column]) -> sql.Composed:
    return sql.SQL(", ").join(sql.Identifier(column.name) for column in columns)


def read(
    connection: Connection, columns: Sequence[Column], relation: sql.Composable, parameters: Any = None
) -> pl.DataFrame:
    """Read these columns of `relation`, which is all that follows FROM."""
    forms = {Kind.INSTANT: _AS_INTEGERS[Kind.INSTANT], Kind.BOOLEAN: "{}::text"}
    selected = sql.SQL(", ").join(
        sql.SQL(forms.get(column.kind, "{}")).format(sql.Identifier(column.name)) for column in columns
    )
    content = bytearray()
    statement = sql.SQL("COPY (SELECT {} FROM {}) TO STDOUT (FORMAT csv)").format(selected, relation)
    with connection.cursor().copy(statement, parameters) as copy:
        for piece in copy:
            content += piece
    dtypes = frames.schema(columns)
    if not content:
        return pl.DataFrame(schema=dtypes)
    as_sent = {name: pl.Int64() if dtype == frames.INSTANT else dtype for name, dtype in dtypes.items()}
    return pl.read_csv(bytes(content), has_header=False, schema=as_sent).cast(dtypes)


def insert(connection: Connection, table_name: str, columns: Sequence[Column], records: pl.DataFrame) -> int:
    """Insert the records. Return the number of rows that the server stored, as do `update` and `delete`."""
    from rara_assets.database import binary_copy  # its libraries would slow every look-up

    if records.is_empty():
        return 0
    return binary_copy.copy_in(connection, table_name, _listed(columns), binary_copy.encode(columns, records))


def update(
    connection: Connection,
    table_name: str,
    columns: Sequence[Column],
    key: Sequence[Column],
    records: pl.DataFrame,
) -> int:
    statement = sql.SQL(
        "INSERT INTO {0} ({1}) SELECT {1} FROM pg_temp.incoming ON CONFLICT ({2}) "
        "DO UPDATE SET ({1}, updated_at) = ({3}, now())"
    ).format(
        sql.Identifier(table_name),
        _listed(columns),
        _listed(key),
        sql.SQL(", ").join(sql.Identifier("excluded", column.name) for column in columns),
    )
    return _apply(connection, table_name, columns, records, statement)


def delete(connection: Connection, table_name: str, key: Sequence[Column], records: pl.DataFrame) -> int:
    matches = sql.SQL(" AND ").join(
        sql.SQL("held.{0} {1} incoming.{0}").format(
            sql.Identifier(column.name), sql.SQL("IS NOT DISTINCT FROM" if column.nullable else "=")
        )
        for column in key
    )
    # One index probe a row: with stale statistics, a join on the key can take minutes.
    statement = sql.SQL(
        "DELETE FROM {0} WHERE ctid = ANY(ARRAY(SELECT (SELECT ctid FROM {0} held WHERE {1}) "
        "FROM pg_temp.incoming))"
    ).format(sql.Identifier(table_name), matches)
    return _apply(connection, table_name, key, records, statement)


def _apply(
    connection: Connection,
    table_name: str,
    columns: Sequence[Column],
    records: pl.DataFrame,
    statement: sql.Composed,
) -> int:
    if records.is_empty():
        return 0
    connection.execute(
        sql.SQL("CREATE TEMP TABLE incoming AS SELECT {} FROM {} WITH NO DATA").format(
            _listed(columns), sql.Identifier(table_name)
        )
    )
    insert(connection, "incoming", columns, records)
    count = connection.execute(statement).rowcount
    connection.execute("DROP TABLE pg_temp.incoming")
    return count


def read_packed(
    connection: Connection,
    columns: Sequence[Column],
    shared: Collection[str],
    relation: str,
    parameters: Mapping[str, object],
) -> pl.DataFrame:
    """Read many rows quickly and in no order, by having the server pack each column into one value.

    The rows that agree on the `shared` columns must come to less than a gigabyte.
    """
    keys = [column for column in columns if column.name in shared]
    others = [column for column in columns if column.name not in shared]
    selected = [*map(_sent, keys), *(rf"string_agg({_sent(column)}, '\x00')" for column in others)]
    # An xid has no order, so the planner must group by hashing. It would often choose a far slower sort.
    grouping = ", ".join([*(column.name for column in keys), "'0'::xid"])
    query = sql.SQL(f"SELECT count(*), {', '.join(selected)} FROM {relation} GROUP BY {grouping}")
    # The planner needs the literal values, so that it can drop conditions that are always true.
    packs = connection.execute(ClientCursor(connection).mogrify(query, parameters), binary=True).fetchall()
    if not packs:
        return pl.DataFrame(schema=frames.schema(columns))
    counts, *packed = zip(*packs, strict=True)
    once, each = _unpacked(keys, packed[: len(keys)]), _unpacked(others, packed[len(keys) :])
    return each.hstack(frames.repeated(once, pl.Series(counts))).select(column.name for column in columns)


def _sent(column: Column) -> str:
    """Return SQL for the column as text. If it may be null, values get a prefix and nulls are empty."""
    text = _AS_INTEGERS.get(column.kind, "{}").format(column.name) + "::text"
    return f"coalesce(textsend('+' || {text}), '')" if column.nullable else f"textsend({text})"


def _unpacked(columns: Sequence[Column], packed: Sequence[Sequence[bytes]]) -> pl.DataFrame:
    def values(column: Column) -> pl.Expr:
        text = pl.col(column.name).cast(pl.String).str.split(_SEPARATOR).explode()
        if column.nullable:
            text = text.replace("", None).str.slice(1)
        return text.cast(pl.Int64) if column.kind in _AS_INTEGERS else text

    joined = {
        column.name: [_SEPARATOR.encode().join(packs)] for column, packs in zip(columns, packed, strict=True)
    }
    return pl.DataFrame(joined).select(map(values, columns)).cast(frames.schema(columns))
