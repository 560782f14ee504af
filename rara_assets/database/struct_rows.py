"""Reads and writes catalog rows as structs whose fields are named for their columns."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, TypeVar

from msgspec import Struct, json
from msgspec.structs import astuple

from rara_assets.database.connections import Connection

RowT = TypeVar("RowT", bound=Struct)

_JSON_COLUMNS = ("acl", "metadata")


def columns(kind: type[Struct], table: str = "") -> str:
    """List a struct's columns for a SELECT. JSON stays text, to be decoded only where it is needed."""
    prefix = table and f"{table}."
    return ", ".join(prefix + name + "::text" * (name in _JSON_COLUMNS) for name in kind.__struct_fields__)


def select(connection: Connection, kind: type[RowT], clauses: str, parameters: Sequence[Any]) -> list[RowT]:
    """Select rows as structs. `clauses` is all that follows FROM."""
    found = connection.execute(f"SELECT {columns(kind)} FROM {clauses}", parameters)
    return [kind(*row) for row in found.fetchall()]


def save(connection: Connection, table: str, rows: Sequence[Struct], key: str | None = None) -> None:
    """Insert structs. Given a key, each replaces the stored row with the same key."""
    if not rows:
        return
    fields = rows[0].__struct_fields__
    listed, new = ", ".join(fields), ", ".join(f"excluded.{field}" for field in fields)
    upsert = f"ON CONFLICT ({key}) DO UPDATE SET ({listed}, updated_at) = ({new}, now())" if key else ""
    connection.execute(
        f"""INSERT INTO {table} ({listed})
            SELECT {listed} FROM json_populate_recordset(NULL::{table}, %s::json) {upsert}""",
        [json.encode(rows).decode()],
    )


def copy(connection: Connection, table: str, source: str, kind: type[RowT], found: Iterable[RowT]) -> None:
    """Add any number of one source's rows, without holding them all."""
    names = ", ".join(kind.__struct_fields__)
    described = connection.execute(f"SELECT source, {columns(kind)} FROM {table} LIMIT 0").description or ()
    with connection.cursor().copy(f"COPY {table} (source, {names}) FROM STDIN (FORMAT BINARY)") as stream:
        stream.set_types([column.type_code for column in described])  # JSON's binary form is its text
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
    """Return the first row for each value of the struct's first field, which is hexadecimal.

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
        binary=True,
    )
    return {row[0]: kind(*row) for row in found.fetchall()}
