"""The one door to the disk: every write, flush and rename below `data/` passes through here."""

# ruff: noqa: PTH103, PTH105, PTH112, PTH118, PTH123

import hashlib
import os
import shutil
import uuid
from collections.abc import Collection, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from posixpath import dirname

import xxhash

from rara_assets.contracts import paths
from rara_assets.storage import volumes

Pieces = Iterable[bytes | memoryview]

_BUFFER_BYTES = 8192  # naming a size spares each file the system call that tests for a terminal
_FLUSH_THREADS = 8  # flushes that wait together share a trip to the device
_FLUSH_VOLUME_FROM = 64  # files; for fewer, it does not pay to wait for what others have written


class Disk:
    """Takes paths relative to the home."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def full(self, path: str) -> str:
        """As text, since making a Path takes longer than most system calls."""
        return os.path.join(self.root, path)

    def write(self, path: str, pieces: Pieces) -> None:
        with open(self.full(path), "wb", buffering=_BUFFER_BYTES) as file:
            file.writelines(pieces)

    def rename(self, path: str, new_path: str) -> None:
        os.replace(self.full(path), self.full(new_path))

    def flush(self, path: str) -> None:
        volumes.fsync(self.full(path))

    def flush_at_once(self, targets: Collection[str]) -> bool:
        """If true, each is as safe as after `flush`."""
        return volumes.flush([*map(self.full, targets)])

    def make_folder(self, path: str, mode: int = 0o777) -> None:
        os.makedirs(self.full(path), mode, exist_ok=True)

    def make_private_folder(self, path: str) -> None:
        """Closed to other users, even if it was there before, as after a restore."""
        self.make_folder(path, 0o700)
        if (self.root / path).stat().st_mode & 0o077:
            (self.root / path).chmod(0o700)

    def remove(self, path: str) -> None:
        (self.root / path).unlink(missing_ok=True)

    def remove_folder(self, path: str) -> None:
        shutil.rmtree(self.root / path, ignore_errors=True)

    def flush_all(self, targets: Collection[str]) -> None:
        if len(targets) >= _FLUSH_VOLUME_FROM and self.flush_at_once(targets):
            return
        if len(targets) < _FLUSH_THREADS:
            for path in targets:
                self.flush(path)
            return
        with ThreadPoolExecutor(_FLUSH_THREADS) as pool:
            list(pool.map(self.flush, targets))

    def flush_folders_of(self, files: Iterable[str]) -> None:
        """Up to the home: a process that died may have made a folder and never flushed its parent."""
        folders: set[str] = set()
        for path in files:
            while path and (path := dirname(path)) not in folders:
                folders.add(path)
        self.flush_all(sorted(folders))

    def place(self, moves: Mapping[str, str]) -> None:
        """Give finished temporary files their names, each atomically."""
        for folder in sorted({dirname(path) for path in moves.values()}):
            self.make_folder(folder)
        for temporary, path in moves.items():
            self.rename(temporary, path)

    def publish(self, moves: Mapping[str, str]) -> None:
        """Like `place`, and all of it survives a power cut once this returns."""
        self.flush_all(moves.keys())
        self.place(moves)
        self.flush_folders_of(moves.values())

    def sha256(self, path: str) -> str | None:
        """None for a file that is not there."""
        try:
            with open(self.full(path), "rb", buffering=0) as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        except FileNotFoundError:
            return None

    def xxh3(self, path: str) -> str | None:
        """A quick checksum, for files that are large and derived."""
        try:
            with (self.root / path).open("rb") as file:
                return hashlib.file_digest(file, xxhash.xxh3_64).hexdigest()
        except FileNotFoundError:
            return None


@dataclass(frozen=True)
class Spooled:
    """A finished temporary file."""

    path: str
    file: Path
    sha256: str
    size: int

    def read(self, most: int = -1) -> bytes:
        with self.file.open("rb") as file:
            return file.read(most)


class Scratch:
    """One owner's temporary files, which no other user can read."""

    def __init__(self, disk: Disk, owner: str) -> None:
        self.disk = disk
        self._owner = owner

    def write(self, area: paths.Area, pieces: Pieces) -> str:
        folder = f"{paths.scratch(area)}/{self._owner}"
        if not os.path.isdir(self.disk.full(folder)):
            self.disk.make_folder(folder, 0o700)
            volumes.watch(self.disk.full(folder))
        path = f"{folder}/.{uuid.uuid4().hex}.tmp"
        try:
            self.disk.write(path, pieces)
        except BaseException:
            self.disk.remove(path)
            raise
        return path

    def spool(self, area: paths.Area, pieces: Pieces) -> Spooled:
        digest, size = hashlib.sha256(), 0

        def counted() -> Pieces:
            nonlocal size
            for piece in pieces:
                digest.update(piece)
                size += len(piece)
                yield piece

        path = self.write(area, counted())
        return Spooled(path, self.disk.root / path, digest.hexdigest(), size)

    def clear(self) -> None:
        for area in paths.AREAS:
            self.disk.remove_folder(f"{paths.scratch(area)}/{self._owner}")


def scratch_owners(disk: Disk) -> set[str]:
    return {folder.name for area in paths.AREAS for folder in (disk.root / paths.scratch(area)).glob("*")}


def file_pieces(file: Path) -> Pieces:
    with file.open("rb") as stream:
        yield from iter(lambda: stream.read(1 << 20), b"")
