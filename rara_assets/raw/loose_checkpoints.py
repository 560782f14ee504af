"""Checkpoints that no sidecar carries, kept on disk too, so that a new database need not ask again."""

from collections.abc import Iterable, Sequence
from datetime import date
from hashlib import sha256
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from rara_assets.contracts import paths
from rara_assets.contracts.sidecar import Checkpoint
from rara_assets.contracts.states import Mode
from rara_assets.database.connections import Connection
from rara_assets.raw import checkpoints, raw_objects
from rara_assets.runs.run import Run
from rara_assets.storage.disk import Disk


class _File(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    sequence: int
    checkpoints: msgspec.Raw
    sha256: str | None = None  # the first release wrote none


class _Record(NamedTuple):
    sequence: int  # they hold only if raw reaches this far
    checkpoints: list[Checkpoint]
    has_checksum: bool


def advance(run: Run, connection: Connection, reached: Sequence[Checkpoint]) -> None:
    """Call under the source's raw lock, in the transaction that makes these true."""
    if not checkpoints.advance(connection, run.source, run.run_id, [(each, run.mode) for each in reached]):
        return
    record = _read(run.home.disk, run.source)
    new = [each if run.mode is Mode.POLL else replace(each, cursor=None) for each in reached]
    if record and record.has_checksum:
        if (merged := _merged([*record.checkpoints, *new])) != record.checkpoints:
            _write(run, connection, merged)
    elif merged := _merged([*checkpoints.loose(connection, run.source), *new]):
        _write(run, connection, merged)


def restore(run: Run, connection: Connection) -> None:
    """Bring them back into a database that was behind raw. It moves no cursor that is set."""
    record = _read(run.home.disk, run.source)
    if record is None:
        if is_damaged(run.home.disk, run.source):
            run.warn(f"{paths.loose_checkpoints(run.source)} is damaged, so some requests may be repeated.")
        return
    if record.sequence > raw_objects.last_sequence(connection, run.source):
        return
    if not record.has_checksum and checkpoints.of_source(connection, run.source):
        return  # the database is the better witness
    streams = {each.stream for each in record.checkpoints if each.cursor is not None}
    held = {stream: checkpoints.cursors(connection, run.source, stream) for stream in streams}
    wanted = [each for each in record.checkpoints if each.entities[0] not in held.get(each.stream, ())]
    wanted += [each for each in record.checkpoints if each.cursor is None]
    checkpoints.advance(connection, run.source, run.run_id, [(each, Mode.POLL) for each in wanted])


def mend(run: Run, connection: Connection) -> None:
    """Write the file from the database, unless its checksum vouches for it. Call under the raw lock."""
    disk = run.home.disk
    record, is_faulty = _read(disk, run.source), bool(problem(disk, connection, run.source))
    if is_faulty or (record and not record.has_checksum):
        _write(run, connection, _merged(checkpoints.loose(connection, run.source)))
        run.count(state_restored=is_faulty)


def is_damaged(disk: Disk, source: str) -> bool:
    return disk.exists(paths.loose_checkpoints(source)) and _read(disk, source) is None


def problem(disk: Disk, connection: Connection, source: str) -> str | None:
    """What is wrong with the file. Only under the raw lock is that certain."""
    record = _read(disk, source)
    if record is None and disk.exists(paths.loose_checkpoints(source)):
        return "does not match its checksum"
    if record is None:
        return "is missing" if checkpoints.loose(connection, source) else None
    if record.has_checksum or _agrees(record, connection, source):
        return None
    return "does not agree with the database"


def _agrees(record: _Record, connection: Connection, source: str) -> bool:
    """It has every checkpoint that no sidecar carries, and no day that the database lacks."""
    days = [each for each in record.checkpoints if each.cursor is None]
    return (
        record.sequence <= raw_objects.last_sequence(connection, source)
        and _covers(record.checkpoints, checkpoints.loose(connection, source))
        and _covers(checkpoints.of_source(connection, source), days)
    )


def _covers(held: Sequence[Checkpoint], others: Sequence[Checkpoint]) -> bool:
    return _merged([*held, *others]) == _merged(held)


def _checksum(sequence: int, encoded: bytes) -> str:
    return sha256(b"%d %b" % (sequence, encoded)).hexdigest()


def _write(run: Run, connection: Connection, reached: list[Checkpoint]) -> None:
    sequence, encoded = raw_objects.last_sequence(connection, run.source), msgspec.json.encode(reached)
    content = msgspec.json.encode(_File(sequence, msgspec.Raw(encoded), _checksum(sequence, encoded)))
    run.home.disk.publish({run.scratch.write("raw", [content]): paths.loose_checkpoints(run.source)})


def _read(disk: Disk, source: str) -> _Record | None:
    """None for a file that is missing or damaged."""
    try:
        file = msgspec.json.decode(disk.read(paths.loose_checkpoints(source)), type=_File)
        if file.sha256 not in (None, _checksum(file.sequence, bytes(file.checkpoints))):
            return None
        reached = msgspec.json.decode(file.checkpoints, type=list[Checkpoint])
    except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
        return None
    return _Record(file.sequence, reached, file.sha256 is not None)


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
