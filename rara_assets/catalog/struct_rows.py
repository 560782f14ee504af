"""Rows of one source, as structs whose fields are named for their columns."""

from collections.abc import Collection, Iterable
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import astuple

from rara_assets.catalog.database import Connection

RowT = TypeVar("RowT", bound=Struct)

_JSON_COLUMNS = ("acl", "metadata")


def columns(kind: type[Struct], table: str = "") -> str:
    """For a SELECT. JSON stays text, to be decoded only where it is needed."""
    prefix = table and f"{table}."
    return ", ".join(prefix + name + "::text" * (name in _JSON_COLUMNS) for name in kind.__struct_fields__)


def copy(connection: Connection, table: str, source: str, kind: type[RowT], found: Iterable[RowT]) -> None:
    names = ", ".join(kind.__struct_fields__)
    with connection.cursor().copy(f"COPY {table} (source, {names}) FROM STDIN") as stream:
        for row in found:
            stream.write_row((source, *astuple(row)))


def look_up(
    connection: Connection,
    table: str,
    source: str,
    kind: type[RowT],
    keys: Collection[str],
    order: str = "",
) -> dict[str, RowT]:
    """The first row for each value of the struct's first field, which is hexadecimal.

    It costs one index probe for each key, however large the table and however old its statistics.
    """
    if not keys:
        return {}
    found = connection.execute(
        f"""SELECT {columns(kind, "found")} FROM string_to_table(%s, ',') wanted, LATERAL (
                SELECT * FROM {table} WHERE source = %s AND {kind.__struct_fields__[0]} = wanted COLLATE "C"
                {order} LIMIT 1) found""",
        [",".join(keys), source],
        prepare=False,
    )
    return {row[0]: kind(*row) for row in found.fetchall()}
