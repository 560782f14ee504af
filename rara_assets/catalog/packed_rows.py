"""Reads rows that the server has packed into columns.

Sending a row costs the server and the driver more than finding it, and most of a row repeats its neighbours.
So rows that agree on some columns travel as one: those columns once, and the others end to end.
"""

from collections.abc import Collection, Mapping, Sequence

import polars as pl
from psycopg import ClientCursor, sql

from rara_assets.catalog.database import Connection
from rara_assets.contracts import frames
from rara_assets.contracts.tables import Column, Kind

_AS_INTEGERS = {
    Kind.BOOLEAN: "{}::int",
    Kind.DATE: "({} - date '1970-01-01')",
    Kind.INSTANT: "(extract(epoch FROM {}) * 1000000)::bigint",
}
_SEPARATOR = "\0"  # which no text in PostgreSQL can hold


def read(
    connection: Connection,
    columns: Sequence[Column],
    shared: Collection[str],
    relation: str,
    parameters: Mapping[str, object],
) -> pl.DataFrame:
    """These columns of `relation`, which is all that follows FROM, in no order.

    The rows that agree on the `shared` columns must come to less than a gigabyte.
    """
    keys = [column for column in columns if column.name in shared]
    others = [column for column in columns if column.name not in shared]
    selected = [*map(_sent, keys), *(rf"string_agg({_sent(column)}, '\x00')" for column in others)]
    # An xid has no order, so the planner must group by hashing. It would often choose a far slower sort.
    grouping = ", ".join([*(column.name for column in keys), "'0'::xid"])
    query = sql.SQL(f"SELECT count(*), {', '.join(selected)} FROM {relation} GROUP BY {grouping}")
    # The planner needs the values themselves, to drop the tests that they make idle.
    packs = connection.execute(ClientCursor(connection).mogrify(query, parameters), binary=True).fetchall()
    if not packs:
        return pl.DataFrame(schema=frames.schema(columns))
    counts, *packed = zip(*packs, strict=True)
    once, each = _unpacked(keys, packed[: len(keys)]), _unpacked(others, packed[len(keys) :])
    return each.hstack(frames.repeated(once, pl.Series(counts))).select(column.name for column in columns)


def _sent(column: Column) -> str:
    """As text. Where it may be null, a value has a mark before it and a null is empty."""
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
