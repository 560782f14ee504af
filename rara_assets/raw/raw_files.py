"""Reads and writes the files of raw objects: each payload, and the sidecar that commits it.

Everything else reads payloads through `open`, so only this module knows where and how they are stored.
"""

import hashlib
import mmap
import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from rara_assets.contracts import paths
from rara_assets.contracts.errors import ContractError
from rara_assets.contracts.sidecar import Link, Sidecar, decode_sidecar
from rara_assets.storage.disk import Disk, Pieces, Scratch, Spooled, file_pieces

MISSING = "is missing"
MISMATCH = "does not match its checksum"


class DamagedRawError(ContractError):
    def __init__(self, raw_path: str, fault: str) -> None:
        self.fault = fault
        source = raw_path.split("/")[2]
        refetch = (
            f", or get it again with `rara sync {source} --refetch` over its dates or with `rara import`"
        )
        # A connector cannot be asked for a past page again.
        super().__init__(
            f"{raw_path} {fault}. Restore it from a backup{'' if raw_path.endswith('.pack') else refetch}."
        )


class Ref(NamedTuple):
    """A raw object as a row cites it."""

    raw_path: str
    sha256: str


def open(disk: Disk, ref: Sidecar | Link | Ref | str) -> "RawBytes":
    """Return the bytes of a raw object. Given only a path, they are checked against its sidecar."""
    return RawBytes(disk, ref, None) if isinstance(ref, str) else RawBytes(disk, ref.raw_path, ref.sha256)


class RawBytes:
    """The bytes of one raw object. Reads raise `DamagedRawError` unless the checksum matches."""

    def __init__(self, disk: Disk, raw_path: str, sha256: str | None) -> None:
        self._disk = disk
        self._path = paths.inside(raw_path)
        self._sha256 = sha256
        self._descriptor: int | None = None

    def read(self) -> bytes:
        try:
            content = self._disk.read(self._path)
        except FileNotFoundError:
            raise DamagedRawError(self._path, MISSING) from None
        return self._checked(content, self._expected())

    def pieces(self) -> Pieces:
        """Check the whole object, and then stream it."""
        self.check()
        return self.unchecked_pieces()

    @contextmanager
    def mapped(self) -> Iterator[bytes | mmap.mmap]:
        """Map an object that may be too large to hold in memory."""
        self.check()
        if not self.size():
            yield b""
            return
        with (
            (self._disk.root / self._path).open("rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
        ):
            yield data

    def first_line(self) -> bytes:
        """Return the first line without its end, such as the header of a pack."""
        self.check()
        with (self._disk.root / self._path).open("rb") as file:
            return file.readline().removesuffix(b"\n")

    def range(self, offset: int, size: int, sha256: str) -> bytes:
        """Read a range that has its own checksum, such as a pack member. Call `close` after the last one."""
        if self._descriptor is None:
            try:
                self._descriptor = os.open(self._disk.full(self._path), os.O_RDONLY)
            except FileNotFoundError:
                raise DamagedRawError(self._path, MISSING) from None
        content = os.pread(self._descriptor, size, offset)
        while len(content) < size and (
            more := os.pread(self._descriptor, size - len(content), offset + len(content))
        ):
            content += more
        return self._checked(content, sha256)

    def close(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None

    def problem(self) -> str | None:
        """Return what is wrong with the object, or None if it is sound. It reads every byte."""
        found = self._disk.sha256(self._path)
        if found is None:
            return MISSING
        return None if found == self._expected() else MISMATCH

    def check(self) -> None:
        if problem := self.problem():
            raise DamagedRawError(self._path, problem)

    def size(self) -> int | None:
        """Return the size without reading the object, or None if it is missing."""
        found = self._disk.stat(self._path)
        return found.st_size if found else None

    def unchecked_pieces(self) -> Pieces:
        """Stream whatever is there, for quarantine or for a copy whose checksum the caller compares."""
        file = self._disk.root / self._path
        return file_pieces(file) if file.is_file() else []

    def _expected(self) -> str:
        return self._sha256 or read_sidecar(self._disk, self._path).sha256

    def _checked(self, content: bytes, sha256: str) -> bytes:
        if hashlib.sha256(content).hexdigest() != sha256:
            raise DamagedRawError(self._path, MISMATCH)
        return content


@dataclass(frozen=True)
class RawFile:
    """A stored object as a provider's parser gets it. Every read is checked against the checksum."""

    disk: Disk
    sidecar: Sidecar
    findings: object = None  # its draft's, if this run has just saved it

    def read(self) -> bytes:
        return open(self.disk, self.sidecar).read()

    def read_part(self, key: str) -> bytes:
        return open(self.disk, self.sidecar.parts[key]).read()

    def mapped(self) -> AbstractContextManager[bytes | mmap.mmap]:
        """Map an object that may be too large to hold in memory."""
        return open(self.disk, self.sidecar).mapped()


def read_sidecar(disk: Disk, raw_path: str) -> Sidecar:
    try:
        return decode_sidecar(disk.read(paths.sidecar(raw_path)), raw_path)
    except FileNotFoundError:
        raise DamagedRawError(raw_path, "has no sidecar") from None


def sidecar_problem(disk: Disk, raw_path: str, expected: bytes) -> str | None:
    """Return what is wrong with the sidecar's file, or None if it holds the expected bytes."""
    try:
        return None if disk.read(paths.sidecar(raw_path)) == expected else "is not as it was written"
    except FileNotFoundError:
        return MISSING


def exists(disk: Disk, raw_path: str) -> bool:
    """Return whether the payload, the sidecar or both are stored."""
    return disk.exists(raw_path) or disk.exists(paths.sidecar(raw_path))


def write_objects(scratch: Scratch, objects: Sequence[tuple[Sidecar, Spooled]]) -> None:
    """Write payloads first and then sidecars, so that an object commits only after its parts."""
    scratch.disk.publish(
        {payload.path: sidecar.raw_path for sidecar, payload in objects},
        _sidecar_moves(scratch, [sidecar for sidecar, _ in objects if not sidecar.parts]),
        _sidecar_moves(scratch, [sidecar for sidecar, _ in objects if sidecar.parts]),
    )


def write_payload(scratch: Scratch, raw_path: str, pieces: Pieces) -> None:
    scratch.disk.publish({scratch.write("raw", pieces): raw_path})


def write_sidecar(scratch: Scratch, sidecar: Sidecar) -> None:
    scratch.disk.publish(_sidecar_moves(scratch, [sidecar]))


def _sidecar_moves(scratch: Scratch, sidecars: Sequence[Sidecar]) -> dict[str, str]:
    return {scratch.write("raw", [each.encode()]): paths.sidecar(each.raw_path) for each in sidecars}


def read_sequence_file(disk: Disk, source: str) -> int | None:
    """Return the highest sequence number that a writer set out to use."""
    try:
        sequence = int(content := disk.read(paths.sequence_file(source)))
    except (FileNotFoundError, ValueError):
        return None
    return sequence if content == b"%d\n" % sequence else None


def write_sequence_file(scratch: Scratch, source: str, sequence: int) -> None:
    scratch.disk.publish({scratch.write("raw", [b"%d\n" % sequence]): paths.sequence_file(source)})


def list_raw_paths(disk: Disk, source: str, since: date = date.min) -> Iterator[str]:
    """Yield every raw path that has a payload, a sidecar or both."""
    for day in sorted((disk.root / paths.raw_folder(source)).glob("????-??-??")):
        if day.name < since.isoformat():
            continue
        for folder, _, files in os.walk(day):
            prefix = f"{paths.raw_folder(source)}/{day.name}{folder.removeprefix(str(day))}"
            found = {name.removesuffix(paths.SIDECAR_SUFFIX) for name in files if not name.startswith(".")}
            yield from (f"{prefix}/{name}" for name in sorted(found))


def sources(disk: Disk) -> list[str]:
    return [each.name for each in (disk.root / paths.raw_folder("")).glob("[!.]*") if each.is_dir()]


def holds_raw(disk: Disk) -> bool:
    folders = (disk.root / paths.raw_folder("")).glob("[!.]*/????-??-??")
    return any(files for folder in folders for _, _, files in os.walk(folder))
