"""Backup and restore of both lanes.

A backup is one snapshot of the database, and the files that this snapshot names. Those never change and are
durable before the database names them, so it can be taken while syncs run.
"""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import msgspec
import psycopg
from psycopg.rows import dict_row

from rara_assets.contracts import clock, paths
from rara_assets.contracts.errors import ContractError, UnavailableError, UsageError
from rara_assets.contracts.secrets import mask
from rara_assets.contracts.states import Mode
from rara_assets.database import dumps
from rara_assets.database.cluster.watcher import locked
from rara_assets.database.connections import Connection, Row, value
from rara_assets.database.migrations import VERSION_TABLE
from rara_assets.datasets import histories
from rara_assets.home import Home, identity
from rara_assets.home.identity import Mismatch
from rara_assets.home.settings import SETTINGS_FILE, read_settings
from rara_assets.providers.registry import is_provider
from rara_assets.raw import checks, loose_checkpoints, recovery
from rara_assets.raw.checks import in_threads
from rara_assets.raw.store import RawStore
from rara_assets.runs.run import Reporter, Result, Run
from rara_assets.storage.disk import Disk, Pieces, Scratch, file_pieces
from rara_assets.upkeep.rebuild import rebuild
from rara_assets.upkeep.sources import held_sources, require_home

MANIFEST = "backup.json"
_LOCK = ".backup.lock"
_FILES_PER_FLUSH = 500
_ELSEWHERE = (
    "Restore into a new folder with --home, and give it an empty database if RARA_DATABASE_URL is set."
)
_KEPT_FILES = """
    SELECT raw_path AS path, sha256, sidecar::text, true AS is_needed FROM raw_objects
    UNION ALL SELECT path, sha256, NULL, true FROM dataset_packs
    UNION ALL SELECT path, sha256, NULL, state = 'open' FROM quarantine"""


class _Manifest(msgspec.Struct, frozen=True):
    made_at: datetime
    first_run_at: datetime | None  # tells one home's database from another's
    dump: str
    dump_sha256: str
    schema_revision: str | None = "0008"  # the first release did not write it down
    last_run: tuple[str, datetime] | None = None  # a database that lacks it is older, or has diverged


@dataclass
class Copied:
    files: int = 0
    bytes: int = 0
    already_there: int = 0
    damaged: list[str] = field(default_factory=list)  # sound on neither side


@dataclass(frozen=True)
class Restored:
    made_at: datetime
    has_loaded_database: bool
    copied: Copied
    runs: list[Result]


def backup(home: Home, folder: str | os.PathLike[str], reporter: Reporter | None = None) -> Copied:
    """Into a new folder, or over an earlier backup of this home, which stays whole until this one is."""
    require_home(home)
    target = Disk(Path(folder).expanduser().resolve())
    if target.root.is_relative_to(home.root / "data") or home.root.is_relative_to(target.root):
        raise UsageError(f"{target.root} is the home, holds it or is in its data/. Name another folder.")
    if target.root.exists() and not (target.root / _LOCK).exists() and any(target.root.iterdir()):
        raise UsageError(f"{target.root} is neither empty nor a backup. Name a new folder.")
    target.make_private_folder("")
    with locked(target.root / _LOCK), home.database.connect() as connection:
        earlier = _read_manifest(target) if (target.root / MANIFEST).exists() else None
        if earlier and earlier.first_run_at not in (None, _first_run_at(connection)):
            raise UsageError(f"{target.root} is the backup of another home or database. Name a new folder.")
        sources = held_sources(home, connection)
        _adopt_unknown(home, connection, sources, reporter)
        if lacked := _lacked(connection, target, earlier):
            raise UsageError(
                f"{target.root} is a later backup than this home, or that of another: it has {lacked}, "
                "which this home lacks. Nothing in it was changed. Name a new folder."
            )
        scratch = Scratch(target, "backup")
        scratch.clear()
        sound = [source for source in sources if not loose_checkpoints.is_damaged(home.disk, source)]
        # Before the snapshot, so that they are never ahead of it.
        _copy_plain(
            home.disk, scratch, [SETTINGS_FILE, identity.ID_FILE, *map(paths.loose_checkpoints, sound)]
        )
        manifest, copied = _take_snapshot(home, connection, scratch, reporter)
        target.publish({scratch.write("raw", [msgspec.json.format(msgspec.json.encode(manifest))]): MANIFEST})
        for older in {file.name for file in target.root.glob("database-*.dump")} - {manifest.dump}:
            target.remove(older)
        scratch.clear()
    return copied


def restore(home: Home, folder: str | os.PathLike[str], reporter: Reporter | None = None) -> Restored:
    """A home with an empty database gets everything. The backup's own home gets the files that it lost."""
    origin = Disk(Path(folder).expanduser().resolve())
    manifest = _read_manifest(origin)
    if home.root.is_relative_to(origin.root):
        raise UsageError("A backup cannot be its own home. Name a new folder with --home.")
    _require_own_files(home, origin)
    home.root.mkdir(parents=True, exist_ok=True)
    accepted = {Mismatch.LOST_DATABASE, Mismatch.OLDER_FILES}
    home = Home(home.root, accepts=accepted)
    with _connect_as_it_is(home) as connection:
        first_run_at = _first_run_at(connection)
        is_home = (home.root / "data").exists() or (home.root / SETTINGS_FILE).exists()
        if first_run_at and not (first_run_at == manifest.first_run_at and is_home):
            raise UsageError(
                f"The database of {home.root} holds other data, and nothing was touched. {_ELSEWHERE}"
            )
        if not first_run_at:
            _load_dump(home, connection, origin, manifest)
        if _has_last_run(connection, manifest):  # else the backup may hold the versions that it lacks
            accepted.add(Mismatch.OLDER_DATABASE)

    home = Home(home.root, accepts=accepted)  # which upgrades the schema of an older release
    with home.database.connect() as connection:
        sources = held_sources(home, connection)
        for source in (name for name in sources if not is_provider(name)):
            for private in (paths.raw_folder, paths.artifact_folder, paths.quarantine_folder):
                home.disk.make_private_folder(private(source))
        # The second case is a restore that was interrupted after it had loaded the dump.
        if not first_run_at or not (identity.is_claimed(connection) or identity.holds_raw(home.disk)):
            _begin_histories(connection, origin, sources)
        if not sources:
            return Restored(manifest.made_at, not first_run_at, Copied(), [])
        # Temporary files need a live run as their owner, or another command would clear them away.
        with Run(home, sources[0], "restore", Mode.IMPORT, reporter=reporter) as run:
            copied = _copy_kept(connection, origin, run.scratch, reporter)
            plain = [SETTINGS_FILE, *map(paths.loose_checkpoints, sources)]
            _copy_plain(origin, run.scratch, [path for path in plain if not (home.root / path).exists()])
    return Restored(manifest.made_at, not first_run_at, copied, rebuild(home, sources, reporter))


def _begin_histories(connection: Connection, backup: Disk, sources: list[str]) -> None:
    """Keep each dataset from using again the version numbers that it gave out after the backup."""
    names = {name for name in sources if not is_provider(name)}
    with suppress(UsageError):  # settings that name a plug-in which is not installed yet
        names |= set(read_settings(backup.root).documents)
    for name in names:
        histories.begin(connection, name)


def _lacked(connection: Connection, backup: Disk, manifest: _Manifest | None) -> str | None:
    """Something that the backup holds and the database does not."""
    if manifest and manifest.last_run and not _has_last_run(connection, manifest):
        return f"the run {manifest.last_run[0]}"
    # An interrupted backup, or one of an earlier release, names no run.
    for source in identity.raw_sources(backup):
        if unknown := recovery.unknown_paths(backup, connection, source, everywhere=True):
            return unknown[0]
    return None


def _has_last_run(connection: Connection, manifest: _Manifest) -> bool:
    query = "SELECT EXISTS (SELECT FROM public.job_runs WHERE run_id = %s AND created_at = %s)"
    return not manifest.last_run or bool(value(connection, query, manifest.last_run))


def _require_own_files(home: Home, backup: Disk) -> None:
    """Refuse to mix a backup with the raw data of another home, or of another history of this one."""
    if not identity.holds_raw(home.disk):
        return
    ids = {identity.read_id(home.disk), identity.read_id(backup)} - {None}
    if found := identity.ID_FILE if len(ids) > 1 else identity.first_rival(home.disk, backup):
        raise UsageError(
            f"{home.root} holds other data than the backup (see {found}), and nothing was touched. "
            f"{_ELSEWHERE}"
        )


def _take_snapshot(
    home: Home, connection: Connection, scratch: Scratch, reporter: Reporter | None
) -> tuple[_Manifest, Copied]:
    """The dump, and the files that it names."""
    target = scratch.disk
    with connection.transaction():
        connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        connection.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        snapshot, made_at = value(connection, "SELECT pg_export_snapshot()"), clock.now()
        unfinished = scratch.write("raw", [])
        with (target.root / unfinished).open("wb") as file:
            dumps.dump(connection, home.database.url(), snapshot, file)
        copied = _copy_kept(connection, home.disk, scratch, reporter)
        first_run_at, revision = _first_run_at(connection), _schema_revision(connection)
        query = "SELECT run_id, created_at FROM job_runs ORDER BY number DESC LIMIT 1"
        last_run = connection.execute(query).fetchone()
    sha256 = str(target.sha256(unfinished))
    manifest = _Manifest(made_at, first_run_at, f"database-{sha256[:12]}.dump", sha256, revision, last_run)
    target.publish({unfinished: manifest.dump})
    return manifest, copied


def _load_dump(home: Home, connection: Connection, origin: Disk, manifest: _Manifest) -> None:
    """The dump replaces only what it has itself, so another release's schema would be left in part."""
    revision = _schema_revision(connection)
    if revision not in (None, manifest.schema_revision):
        raise UsageError(
            f"The database of {home.root} has the empty tables of another release than the backup's, and "
            f"nothing was touched. {_ELSEWHERE}"
        )
    if origin.sha256(manifest.dump) != manifest.dump_sha256:
        raise ContractError(f"{origin.root / manifest.dump} is damaged or missing. Use another backup.")
    home.disk.make_folder("data")
    with (origin.root / manifest.dump).open("rb") as file:
        # Where RARA has made no tables, one that has the name of ours is the user's own.
        dumps.load(connection, home.database.url(), file, replace=revision is not None)


def _read_manifest(disk: Disk) -> _Manifest:
    try:
        return msgspec.json.decode((disk.root / MANIFEST).read_bytes(), type=_Manifest)
    except (FileNotFoundError, NotADirectoryError, msgspec.DecodeError, UnicodeDecodeError):
        raise UsageError(
            f"{disk.root} has no valid {MANIFEST}. Name a folder made by `rara backup`."
        ) from None


def _connect_as_it_is(home: Home) -> Connection:
    """Without making RARA's tables."""
    try:
        return psycopg.connect(home.database.url(), autocommit=True, connect_timeout=10)
    except psycopg.OperationalError as error:
        raise UnavailableError(
            mask(f"Cannot connect to PostgreSQL: {error}\nCheck RARA_DATABASE_URL.")
        ) from None


def _first_run_at(connection: Connection) -> datetime | None:
    if not value(connection, "SELECT to_regclass('public.job_runs')"):
        return None
    first: datetime | None = value(
        connection, "SELECT created_at FROM public.job_runs ORDER BY number LIMIT 1"
    )
    return first


def _schema_revision(connection: Connection) -> str | None:
    if not value(connection, "SELECT to_regclass(%s)", [f"public.{VERSION_TABLE}"]):
        return None
    revision: str | None = value(connection, f"SELECT version_num FROM public.{VERSION_TABLE}")
    return revision


def _adopt_unknown(home: Home, connection: Connection, sources: list[str], reporter: Reporter | None) -> None:
    """Raw that the database lacks, after a crash or its loss, would otherwise be left out."""
    for source in sources:
        if checks.unknown_paths(home, connection, source):
            with Run(home, source, f"{source}_recovery", Mode.BACKFILL, reporter=reporter) as run:
                RawStore(run, connection).catch_up(everywhere=True)


def _copy_plain(origin: Disk, scratch: Scratch, names: list[str]) -> None:
    """They keep their modes, since a URL in `rara.toml` may hold a password."""
    found = [name for name in names if (origin.root / name).is_file()]
    moves = {scratch.write("raw", file_pieces(origin.root / name)): name for name in found}
    for temporary, name in moves.items():
        shutil.copymode(origin.root / name, scratch.disk.root / temporary)
    scratch.disk.publish(moves)


def _copy_kept(connection: Connection, origin: Disk, scratch: Scratch, reporter: Reporter | None) -> Copied:
    """Only bytes that match the catalog's checksum are copied, so damage never replaces a sound copy."""
    copied, target = Copied(), scratch.disk
    advance = (reporter or Reporter()).progress("copy: files", None)

    def copy(row: Row) -> tuple[Row, int | None, list[tuple[str, str]]]:
        """The bytes copied, None for a loss, and the temporary files with their names."""
        path = paths.inside(row["path"])
        area: paths.Area = next(each for each in paths.AREAS if path.startswith(f"data/{each}/"))
        size: int | None = 0
        moves = []
        if target.sha256(path) != row["sha256"]:
            spooled = scratch.spool(area, _pieces(origin, path))
            size = spooled.size if spooled.sha256 == row["sha256"] else None
            moves += [] if size is None else [(spooled.path, path)]
        if beside := _beside(origin, target, row):
            moves.append((scratch.write(area, [beside[1]]), beside[0]))
        return row, size, moves

    payloads: dict[str, str] = {}
    others: dict[str, str] = {}

    def publish() -> None:
        for moves in (payloads, others):  # a sidecar commits its payload, so it comes second
            target.publish(moves)
            moves.clear()

    for row, size, moves in in_threads(copy, _kept_files(connection)):
        for temporary, path in moves:
            (payloads if path == row["path"] else others)[temporary] = path
        if size is None:
            copied.damaged += [row["path"]] if row["is_needed"] else []
        elif moves:
            copied.files, copied.bytes = copied.files + 1, copied.bytes + size
        else:
            copied.already_there += 1
        if len(payloads) + len(others) >= _FILES_PER_FLUSH:
            publish()
        advance(1)
    publish()
    return copied


def _kept_files(connection: Connection) -> Iterator[Row]:
    return connection.cursor(row_factory=dict_row).stream(_KEPT_FILES, size=500)


def _pieces(disk: Disk, path: str) -> Pieces:
    return file_pieces(disk.root / path) if (disk.root / path).is_file() else []


def _beside(origin: Disk, target: Disk, row: Row) -> tuple[str, bytes] | None:
    """A payload's sidecar or a quarantined file's reason, if the target needs it."""
    if row["sidecar"]:
        path, content = paths.sidecar(row["path"]), checks.sidecar_bytes(row["sidecar"])
        return None if target.sha256(path) == hashlib.sha256(content).hexdigest() else (path, content)
    path = paths.quarantine_reason(row["path"])
    is_wanted = (origin.root / path).is_file() and not (target.root / path).exists()
    return (path, (origin.root / path).read_bytes()) if is_wanted else None
