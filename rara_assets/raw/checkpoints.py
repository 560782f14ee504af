"""Records, per stream and entity, the days that are complete and the live cursor.

They are rows of `source_checkpoints`. Most are also in sidecars. The rest, the standalone checkpoints, are
kept in one file per source, so that a new database need not ask the provider again.
"""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from hashlib import sha256
from itertools import accumulate
from typing import Any

import msgspec
from msgspec.structs import replace
from psycopg.errors import InsufficientPrivilege, ReadOnlySqlTransaction

from rara_assets.contracts import paths
from rara_assets.contracts.sidecar import Checkpoint
from rara_assets.contracts.states import Mode
from rara_assets.database.connections import Connection, lock, raw_lock_group
from rara_assets.raw import raw_objects
from rara_assets.runs import job_runs
from rara_assets.runs.run import Run
from rara_assets.storage.disk import Disk, Scratch

_ONE_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Coverage:
    """The days for which an entity is complete, as spans that include both ends."""

    spans: tuple[tuple[date, date], ...] = ()

    def __contains__(self, day: date) -> bool:
        firsts, reach = self._sorted
        begun = bisect_right(firsts, day)
        return begun > 0 and day <= reach[begun - 1]

    @cached_property
    def _sorted(self) -> tuple[list[date], list[date]]:
        """The spans' first days in order, and how far the spans up to each reach. They may overlap."""
        spans = sorted(self.spans)
        return [first for first, _ in spans], list(accumulate((last for _, last in spans), max))

    def missing(self, days: Iterable[date]) -> list[date]:
        return [day for day in days if day not in self]


class _File(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    sequence: int  # the checkpoints hold only if raw reaches this far
    checkpoints: msgspec.Raw
    sha256: str | None = None  # release 0.1.0 wrote none


def advance(
    connection: Connection, source: str, run_id: str, reached: Iterable[tuple[Checkpoint, Mode]]
) -> bool:
    """Store checkpoints, in the transaction that makes them true, and return whether any moved."""
    moves = [
        {
            "position": position,
            "stream": checkpoint.stream,
            "entities": checkpoint.entities,
            "first_date": checkpoint.first_date,
            "last_date": checkpoint.last_date,
            "cursor": checkpoint.cursor if mode is Mode.POLL else None,
        }
        for position, (checkpoint, mode) in enumerate(reached)
    ]
    if not moves:
        return False
    lock(connection, f"~checkpoints/{source}")
    moved = connection.execute(
        """INSERT INTO source_checkpoints AS held (source, stream, entity, complete_dates, cursor, run_id)
           SELECT %s, stream, entity,
               coalesce(range_agg(daterange(first_date, last_date, '[]'))
                   FILTER (WHERE first_date IS NOT NULL), '{}'),
               (array_agg(cursor ORDER BY position DESC) FILTER (WHERE cursor IS NOT NULL))[1], %s
           FROM json_to_recordset(%s::json) AS move (
               position int, stream text, entities text[], first_date date, last_date date, cursor text
           ), unnest(entities) entity
           GROUP BY stream, entity
           ON CONFLICT (source, stream, entity) DO UPDATE
           SET complete_dates = held.complete_dates + excluded.complete_dates,
               cursor = coalesce(excluded.cursor, held.cursor), run_id = excluded.run_id, updated_at = now()
           WHERE NOT held.complete_dates @> excluded.complete_dates
               OR held.cursor IS DISTINCT FROM coalesce(excluded.cursor, held.cursor)""",
        [source, run_id, msgspec.json.encode(moves).decode()],
    )
    return moved.rowcount > 0


def coverage(
    connection: Connection, source: str, stream: str, entities: Collection[str] | None = None
) -> dict[str, Coverage]:
    query = "SELECT entity, complete_dates FROM source_checkpoints WHERE source = %s AND stream = %s"
    if entities is None:
        found = connection.execute(query, [source, stream])
    else:
        found = connection.execute(f"{query} AND entity = ANY(%s)", [source, stream, list(entities)])
    return _by_entity(found)


def coverage_by(
    connection: Connection,
    source: str,
    stream: str,
    entities: Collection[str],
    object_type: str,
    by: datetime,
) -> dict[str, Coverage]:
    """Return the coverage that the loaded objects of a type give, of those fetched by this time."""
    query = """SELECT entity, range_agg(daterange(own.first_date, own.last_date, '[]'))
               FROM raw_objects, json_to_recordset(sidecar -> 'checkpoints')
                   AS own (stream text, entities text[], first_date date, last_date date),
                   unnest(own.entities) entity
               WHERE source = %s AND object_type = %s AND state = 'loaded' AND fetched_at <= %s
                   AND own.stream = %s AND own.first_date NOTNULL AND entity IN (SELECT unnest(%s::text[]))
               GROUP BY entity"""
    return _by_entity(connection.execute(query, [source, object_type, by, stream, list(entities)]))


def _by_entity(found: Iterable[Any]) -> dict[str, Coverage]:
    return {
        entity: Coverage(tuple((span.lower, span.upper - _ONE_DAY) for span in dates))
        for entity, dates in found
    }


def carried_by(
    connection: Connection,
    source: str,
    object_type: str,
    stream: str,
    entities: Collection[str],
    by: datetime,
) -> list[tuple[str, date, date]]:
    """Return each entity's first and last day in the sidecars of loaded objects fetched by this time."""
    return connection.execute(
        """SELECT entity, min(own.first_date), max(own.last_date)
           FROM raw_objects, json_to_recordset(sidecar -> 'checkpoints')
               AS own (stream text, entities text[], first_date date, last_date date),
               unnest(own.entities) entity
           WHERE source = %s AND object_type = %s AND state = 'loaded' AND fetched_at <= %s
               AND own.stream = %s AND entity = ANY(%s)
           GROUP BY entity""",
        [source, object_type, by, stream, list(entities)],
    ).fetchall()


def cursors(connection: Connection, source: str, stream: str) -> dict[str, str]:
    found = connection.execute(
        "SELECT entity, cursor FROM source_checkpoints WHERE source = %s AND stream = %s AND cursor NOTNULL",
        [source, stream],
    )
    return dict(found.fetchall())


def standalone(connection: Connection, source: str) -> list[Checkpoint]:
    """Return the days and cursors that no sidecar carries. It reads all of the source's sidecars."""
    query = """
        SELECT stream, entity, complete_dates - coalesce(carried.dates, '{}'),
            CASE WHEN cursor = ANY(carried.cursors) THEN NULL ELSE cursor END
        FROM source_checkpoints LEFT JOIN (
            SELECT own.stream, entity,
                range_agg(daterange(own.first_date, own.last_date, '[]'))
                    FILTER (WHERE own.first_date NOTNULL) AS dates,
                array_agg(own.cursor) FILTER (WHERE own.cursor NOTNULL) AS cursors
            FROM raw_objects, json_to_recordset(sidecar -> 'checkpoints') AS own (
                stream text, entities text[], first_date date, last_date date, cursor text
            ), unnest(own.entities) entity
            WHERE source = %(source)s GROUP BY 1, 2
        ) carried USING (stream, entity)
        WHERE source = %(source)s ORDER BY 1, 2"""
    found = []
    for stream, entity, dates, cursor in connection.execute(query, {"source": source}):
        found += [Checkpoint(stream, (entity,), span.lower, span.upper - _ONE_DAY) for span in dates]
        found += [] if cursor is None else [Checkpoint(stream, (entity,), cursor=cursor)]
    return found


def sources(connection: Connection) -> set[str]:
    """Return the name of each source that has a checkpoint."""
    return {name for (name,) in connection.execute("SELECT DISTINCT source FROM source_checkpoints")}


def advance_standalone(run: Run, connection: Connection, reached: Sequence[Checkpoint]) -> None:
    """Store checkpoints in the database and the file. Call it in a transaction, under the raw lock."""
    if not advance(connection, run.source, run.run_id, [(each, run.mode) for each in reached]):
        return
    new = [each if run.mode is Mode.POLL else replace(each, cursor=None) for each in reached]
    _, held = _read_file(run.home.disk, run.source) or (0, None)
    merged = _merged([*(standalone(connection, run.source) if held is None else held), *new])
    if merged != (held or []):
        _write_file(run.scratch, run.source, raw_objects.last_sequence(connection, run.source), merged)


def restore_standalone(run: Run, connection: Connection) -> None:
    """Copy the file's checkpoints into a database that was behind raw. It moves no cursor that is set."""
    if file_is_damaged(run.home.disk, run.source):
        run.warn(f"{paths.checkpoint_file(run.source)} is damaged, so some requests may be repeated.")
    sequence, stored = _read_file(run.home.disk, run.source) or (0, [])
    if sequence > raw_objects.last_sequence(connection, run.source):
        return
    streams = {each.stream for each in stored if each.cursor is not None}
    held = {stream: cursors(connection, run.source, stream) for stream in streams}
    wanted = [each for each in stored if each.cursor is None or each.entities[0] not in held[each.stream]]
    advance(connection, run.source, run.run_id, [(each, Mode.POLL) for each in wanted])


def file_is_damaged(disk: Disk, source: str) -> bool:
    return disk.exists(paths.checkpoint_file(source)) and _read_file(disk, source) is None


def file_problem(disk: Disk, connection: Connection, source: str) -> str | None:
    """Return what is wrong with the file. The answer is certain only under the raw lock."""
    if disk.exists(paths.checkpoint_file(source)):
        return "does not match its checksum" if file_is_damaged(disk, source) else None
    return "is missing" if standalone(connection, source) else None


def repair_file(run: Run, connection: Connection) -> None:
    """Write a damaged or missing file again from the database. Call it under the raw lock."""
    if file_problem(run.home.disk, connection, run.source):
        _write_file(run.scratch, run.source, *_from_database(connection, run.source))
        run.count(state_restored=1)


def upgrade_files(disk: Disk, connection: Connection) -> None:
    """Migrate the files of release 0.1.0, which have no checksum.

    Nothing can verify such a file, so it is believed only where the database has no checkpoint of its source.
    """
    for file in disk.root.glob(paths.checkpoint_file("*")):
        source = file.name.partition(".")[0]
        # A user who may only read leaves the migration to the next run.
        with suppress(OSError, InsufficientPrivilege, ReadOnlySqlTransaction):
            if content := _read_file(disk, source, of_first_release=True):
                with connection.transaction():
                    lock(connection, raw_lock_group(source))
                    if source in sources(connection):
                        content = _from_database(connection, source)
                    scratch = Scratch(disk, str(job_runs.reserve_number(connection)))
                    _write_file(scratch, source, *content)
                    scratch.clear()


def _read_file(
    disk: Disk, source: str, *, of_first_release: bool = False
) -> tuple[int, list[Checkpoint]] | None:
    """Return the file's sequence number and checkpoints, or None if it is missing or damaged."""
    with suppress(FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
        file = msgspec.json.decode(disk.read(paths.checkpoint_file(source)), type=_File)
        if file.sha256 == (None if of_first_release else _checksum(file.sequence, bytes(file.checkpoints))):
            return file.sequence, msgspec.json.decode(file.checkpoints, type=list[Checkpoint])
    return None


def _from_database(connection: Connection, source: str) -> tuple[int, list[Checkpoint]]:
    return raw_objects.last_sequence(connection, source), _merged(standalone(connection, source))


def _write_file(scratch: Scratch, source: str, sequence: int, reached: list[Checkpoint]) -> None:
    encoded = msgspec.json.encode(reached)
    content = msgspec.json.encode(_File(sequence, msgspec.Raw(encoded), _checksum(sequence, encoded)))
    scratch.disk.publish({scratch.write("raw", [content]): paths.checkpoint_file(source)})


def _checksum(sequence: int, encoded: bytes) -> str:
    return sha256(b"%d %b" % (sequence, encoded)).hexdigest()


def _merged(reached: Iterable[Checkpoint]) -> list[Checkpoint]:
    """Return one checkpoint for each entity's cursor, and one for each unbroken span of its days."""
    cursors: dict[tuple[str, str], str] = {}
    spans: list[tuple[str, str, date, date]] = []
    for each in reached:
        if each.cursor is not None:
            cursors |= {(each.stream, entity): each.cursor for entity in each.entities}
        if each.first_date and each.last_date:
            spans += [(each.stream, entity, each.first_date, each.last_date) for entity in each.entities]
    joined: list[tuple[str, str, date, date]] = []
    for stream, entity, first, last in sorted(spans):
        if joined and joined[-1][:2] == (stream, entity) and (first - joined[-1][3]).days <= 1:
            joined[-1] = (*joined[-1][:3], max(last, joined[-1][3]))
        else:
            joined.append((stream, entity, first, last))
    return [
        *(Checkpoint(stream, (entity,), cursor=cursor) for (stream, entity), cursor in cursors.items()),
        *(Checkpoint(stream, (entity,), first, last) for stream, entity, first, last in joined),
    ]
