"""Checkpoints that no sidecar carries, kept on disk too, so that a new database need not ask again."""

from collections.abc import Iterable, Sequence
from datetime import date

import msgspec
from msgspec.structs import replace

from rara_assets.catalog import checkpoints, raw_objects
from rara_assets.catalog.database import Connection
from rara_assets.contracts import paths
from rara_assets.contracts.sidecar import Checkpoint
from rara_assets.contracts.states import Mode
from rara_assets.core.run import Run
from rara_assets.storage.disk import Disk


class _Record(msgspec.Struct, frozen=True):
    sequence: int = 0  # they hold only if raw reaches this far
    checkpoints: list[Checkpoint] = []


def advance(run: Run, connection: Connection, reached: Sequence[Checkpoint]) -> None:
    """Call under the source's raw lock, in the transaction that makes these true."""
    if not checkpoints.advance(connection, run.source, run.run_id, [(each, run.mode) for each in reached]):
        return
    held = _read(run.home.disk, run.source).checkpoints
    new = [each if run.mode is Mode.POLL else replace(each, cursor=None) for each in reached]
    if (merged := _merged([*held, *new])) != held:
        content = msgspec.json.encode(_Record(raw_objects.last_sequence(connection, run.source), merged))
        run.home.disk.publish({run.scratch.write("raw", [content]): paths.loose_checkpoints(run.source)})


def restore(run: Run, connection: Connection) -> None:
    """Bring them back into a database that was behind raw. It moves no cursor that is set."""
    record = _read(run.home.disk, run.source)
    if record.sequence > raw_objects.last_sequence(connection, run.source):
        return
    streams = {each.stream for each in record.checkpoints if each.cursor is not None}
    held = {stream: checkpoints.cursors(connection, run.source, stream) for stream in streams}
    wanted = [each for each in record.checkpoints if each.entities[0] not in held.get(each.stream, ())]
    wanted += [each for each in record.checkpoints if each.cursor is None]
    checkpoints.advance(connection, run.source, run.run_id, [(each, Mode.POLL) for each in wanted])


def _read(disk: Disk, source: str) -> _Record:
    try:
        return msgspec.json.decode(disk.read(paths.loose_checkpoints(source)), type=_Record)
    except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
        return _Record()  # the cost is some requests


def _merged(reached: Iterable[Checkpoint]) -> list[Checkpoint]:
    """One for each entity's cursor, and one for each unbroken span of its days."""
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
