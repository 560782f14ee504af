"""`source_checkpoints`: per stream and entity, the days that are complete and the live cursor."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date, timedelta

import msgspec

from rara_assets.contracts.sidecar import Checkpoint
from rara_assets.contracts.states import Mode
from rara_assets.database.connections import Connection, lock


@dataclass(frozen=True)
class Coverage:
    """The days for which an entity is complete, as spans that include both ends."""

    spans: tuple[tuple[date, date], ...] = ()

    def __contains__(self, day: date) -> bool:
        return any(first <= day <= last for first, last in self.spans)

    def missing(self, days: Iterable[date]) -> list[date]:
        return [day for day in days if day not in self]


_ONE_DAY = timedelta(days=1)


def advance(
    connection: Connection, source: str, run_id: str, reached: Iterable[tuple[Checkpoint, Mode]]
) -> bool:
    """Whether any moved. Call in the transaction that makes these true. Of two cursors, the later wins."""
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
    spans: dict[str, list[tuple[date, date]]] = {
        entity: [(span.lower, span.upper - _ONE_DAY) for span in dates] for entity, dates in found
    }
    return {entity: Coverage(tuple(each)) for entity, each in spans.items()}


def cursors(connection: Connection, source: str, stream: str) -> dict[str, str]:
    found = connection.execute(
        "SELECT entity, cursor FROM source_checkpoints WHERE source = %s AND stream = %s AND cursor NOTNULL",
        [source, stream],
    )
    return dict(found.fetchall())


def of_source(connection: Connection, source: str) -> list[Checkpoint]:
    query = "SELECT stream, entity, complete_dates, cursor FROM source_checkpoints WHERE source = %(source)s"
    return _listed(connection, query, source)


def loose(connection: Connection, source: str) -> list[Checkpoint]:
    """The days and cursors that no sidecar carries. It reads all of the source's sidecars."""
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
        WHERE source = %(source)s"""
    return _listed(connection, query, source)


def _listed(connection: Connection, query: str, source: str) -> list[Checkpoint]:
    found = []
    for stream, entity, dates, cursor in connection.execute(f"{query} ORDER BY 1, 2", {"source": source}):
        found += [Checkpoint(stream, (entity,), span.lower, span.upper - _ONE_DAY) for span in dates]
        found += [] if cursor is None else [Checkpoint(stream, (entity,), cursor=cursor)]
    return found
