"""`raw_objects`: the index of the raw store, and how far each object has got."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

import msgspec

from rara_assets.contracts.sidecar import Sidecar, decode_sidecar
from rara_assets.contracts.states import RawState
from rara_assets.database.connections import Connection, value

_MOST_PARTS = 5000


@dataclass(frozen=True)
class RawObject:
    sidecar: Sidecar
    state: RawState
    parser_version: int  # 0 until a parser has seen it


def select(connection: Connection, where: str, parameters: list[Any]) -> list[RawObject]:
    """In the order of fetching."""
    found = connection.execute(
        f"""SELECT raw_path, sidecar::text, state, parser_version FROM raw_objects
            WHERE {where} ORDER BY source, sequence""",
        parameters,
    )
    return [
        RawObject(decode_sidecar(sidecar, path), RawState(state), parser_version)
        for path, sidecar, state, parser_version in found
    ]


def by_sequence(connection: Connection, source: str, sequences: Collection[int]) -> list[RawObject]:
    return select(connection, "source = %s AND sequence = ANY(%s::bigint[])", [source, list(sequences)])


def by_path(connection: Connection, raw_path: str) -> RawObject | None:
    return next(iter(select(connection, "raw_path = %s", [raw_path])), None)


def owner_of(connection: Connection, part: Sidecar) -> RawObject | None:
    """The first object that is parsed together with this one. It is numbered right after its parts."""
    where = """source = %s AND sequence = (
        SELECT sequence FROM (
            SELECT sequence, sidecar FROM raw_objects WHERE source = %s AND sequence > %s
            ORDER BY sequence LIMIT %s) following
        WHERE sidecar -> 'parts' -> %s::text ->> 'raw_path' = %s ORDER BY sequence LIMIT 1)"""
    parameters = [part.source, part.source, part.sequence, _MOST_PARTS, part.object_key, part.raw_path]
    return next(iter(select(connection, where, parameters)), None)


def versions(connection: Connection, source: str, keys: Collection[str]) -> dict[str, list[RawObject]]:
    """Each key's versions, oldest first."""
    found: dict[str, list[RawObject]] = {}
    for raw in select(connection, "source = %s AND object_key = ANY(%s)", [source, list(keys)]):
        found.setdefault(raw.sidecar.object_key, []).append(raw)
    return found


def may_revise_after(connection: Connection, source: str, sequence: int) -> list[RawObject]:
    """Later objects that changed earlier rows, or have not been loaded yet."""
    where = "source = %s AND sequence > %s AND (revised_rows > 0 OR state = 'saved')"
    return select(connection, where, [source, sequence])


def outdated(connection: Connection, source: str, sequences: Collection[int]) -> set[int]:
    """Those of these objects that have a later version which is loaded."""
    found = connection.execute(
        """SELECT sequence FROM raw_objects own
           WHERE source = %s AND sequence = ANY(%s::bigint[]) AND EXISTS (
               SELECT FROM raw_objects WHERE (source, object_key) = (own.source, own.object_key)
                   AND version > own.version AND state = 'loaded')""",
        [source, list(sequences)],
    )
    return {sequence for (sequence,) in found}


def pending(connection: Connection, source: str, parser_version: int) -> list[tuple[int, str, int]]:
    """The sequence, type and size of each object that this parser has not finished."""
    return connection.execute(
        """SELECT sequence, object_type, payload_bytes FROM raw_objects
           WHERE source = %(source)s
               AND (state = 'saved' OR parser_version < %(parser)s OR parser_version > %(parser)s)
           ORDER BY sequence""",
        {"source": source, "parser": parser_version},
    ).fetchall()


def in_dates(connection: Connection, source: str, first: date, last: date) -> list[tuple[int, str, int]]:
    """The sequence, type and size of each object of these logical dates."""
    return connection.execute(
        """SELECT sequence, object_type, payload_bytes FROM raw_objects
           WHERE source = %s AND logical_date BETWEEN %s AND %s ORDER BY sequence""",
        [source, first, last],
    ).fetchall()


def newest(connection: Connection, source: str) -> tuple[int, str] | None:
    """The highest sequence number, and its raw path."""
    return connection.execute(
        "SELECT sequence, raw_path FROM raw_objects WHERE source = %s ORDER BY sequence DESC LIMIT 1",
        [source],
    ).fetchone()


def last_sequence(connection: Connection, source: str) -> int:
    """0 if the source has no object."""
    return (newest(connection, source) or (0,))[0]


def first_logical_date(connection: Connection, source: str) -> date | None:
    first: date | None = value(
        connection, "SELECT min(logical_date) FROM raw_objects WHERE source = %s", [source]
    )
    return first


def known_paths(connection: Connection, raw_paths: Collection[str]) -> set[str]:
    found = connection.execute("SELECT raw_path FROM raw_objects WHERE raw_path = ANY(%s)", [list(raw_paths)])
    return {path for (path,) in found}


_FROM_SIDECAR = (
    *("source", "sequence", "object_key", "version", "raw_path", "sha256", "payload_bytes"),
    *("object_type", "logical_date", "fetched_at", "run_id"),
)


def insert(connection: Connection, sidecars: Iterable[Sidecar]) -> None:
    with connection.cursor().copy(
        f"COPY raw_objects ({', '.join(_FROM_SIDECAR)}, sidecar) FROM STDIN"
    ) as copy:
        for sidecar in sidecars:
            fields = [getattr(sidecar, name) for name in _FROM_SIDECAR]
            copy.write_row([*fields, msgspec.json.encode(sidecar).decode()])


def mark(
    connection: Connection, source: str, revised_rows: Mapping[int, int], state: RawState, parser_version: int
) -> None:
    """Record what became of objects, given by sequence with the number of earlier rows each changed."""
    connection.execute(
        """UPDATE raw_objects SET state = %s, parser_version = %s, updated_at = now(),
               revised_rows = greatest(revised_rows, (%s::bigint[])[array_position(%s::bigint[], sequence)])
           WHERE source = %s AND sequence = ANY(%s::bigint[])""",
        [state.value, parser_version, [*revised_rows.values()], [*revised_rows], source, [*revised_rows]],
    )


def reopen(connection: Connection, raw_paths: Collection[str]) -> None:
    """Have the next run parse these objects again."""
    connection.execute(
        "UPDATE raw_objects SET state = 'saved', updated_at = now() WHERE raw_path = ANY(%s)",
        [list(raw_paths)],
    )
