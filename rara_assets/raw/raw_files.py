"""Raw objects as files: a payload, and the sidecar that commits it."""

import hashlib
import mmap
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date

from rara_assets.contracts import paths
from rara_assets.contracts.errors import ContractError
from rara_assets.contracts.sidecar import Sidecar, decode_sidecar
from rara_assets.storage.disk import Disk, Scratch, Spooled


class DamagedRawError(ContractError):
    def __init__(self, raw_path: str, fault: str) -> None:
        source = paths.parse_raw(raw_path).source
        super().__init__(
            f"{raw_path} {fault}. Restore it from a backup, or get it again with "
            f"`rara sync {source} --refetch` over its dates or with `rara import`."
        )


def read_checked(disk: Disk, raw_path: str, sha256: str) -> bytes:
    try:
        content = disk.read(raw_path)
    except FileNotFoundError:
        raise DamagedRawError(raw_path, "is missing") from None
    if hashlib.sha256(content).hexdigest() != sha256:
        raise DamagedRawError(raw_path, "does not match its checksum")
    return content


def check_payload(disk: Disk, raw_path: str, sha256: str) -> None:
    found = disk.sha256(raw_path)
    if found != sha256:
        raise DamagedRawError(raw_path, "does not match its checksum" if found else "is missing")


def read_sidecar(disk: Disk, raw_path: str) -> Sidecar:
    try:
        return decode_sidecar(disk.read(paths.sidecar(raw_path)), raw_path)
    except FileNotFoundError:
        raise DamagedRawError(raw_path, "has no sidecar") from None


@dataclass(frozen=True)
class RawFile:
    """A stored object, whose bytes are only ever handed out after their checksum has matched."""

    disk: Disk
    sidecar: Sidecar

    def read(self) -> bytes:
        return read_checked(self.disk, self.sidecar.raw_path, self.sidecar.sha256)

    def read_part(self, key: str) -> bytes:
        part = self.sidecar.parts[key]
        return read_checked(self.disk, part.raw_path, part.sha256)

    @contextmanager
    def mapped(self) -> Iterator[bytes | mmap.mmap]:
        """For objects too large to hold in memory."""
        check_payload(self.disk, self.sidecar.raw_path, self.sidecar.sha256)
        if not self.sidecar.payload_bytes:
            yield b""
            return
        with (
            (self.disk.root / self.sidecar.raw_path).open("rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
        ):
            yield data


def write_objects(scratch: Scratch, objects: Sequence[tuple[Sidecar, Spooled]]) -> None:
    """Payloads first, then sidecars; an object with parts commits only after them."""
    scratch.disk.publish(
        {payload.path: sidecar.raw_path for sidecar, payload in objects},
        _sidecar_moves(scratch, [sidecar for sidecar, _ in objects if not sidecar.parts]),
        _sidecar_moves(scratch, [sidecar for sidecar, _ in objects if sidecar.parts]),
    )


def write_sidecar(scratch: Scratch, sidecar: Sidecar) -> None:
    scratch.disk.publish(_sidecar_moves(scratch, [sidecar]))


def _sidecar_moves(scratch: Scratch, sidecars: Sequence[Sidecar]) -> dict[str, str]:
    return {scratch.write("raw", [each.encode()]): paths.sidecar(each.raw_path) for each in sidecars}


def read_sequence_mark(disk: Disk, source: str) -> int | None:
    """The highest sequence number that a writer set out to use."""
    try:
        sequence = int(content := disk.read(paths.sequence_mark(source)))
    except (FileNotFoundError, ValueError):
        return None
    return sequence if content == b"%d\n" % sequence else None


def write_sequence_mark(scratch: Scratch, source: str, sequence: int) -> None:
    scratch.disk.publish({scratch.write("raw", [b"%d\n" % sequence]): paths.sequence_mark(source)})


def list_raw_paths(disk: Disk, source: str, since: date = date.min) -> Iterator[str]:
    """Every raw path that has a payload, a sidecar or both."""
    for day in sorted((disk.root / paths.raw_folder(source)).glob("????-??-??")):
        if day.name < since.isoformat():
            continue
        for folder, _, files in os.walk(day):
            prefix = f"{paths.raw_folder(source)}/{day.name}{folder.removeprefix(str(day))}"
            found = {name.removesuffix(paths.SIDECAR_SUFFIX) for name in files if not name.startswith(".")}
            yield from (f"{prefix}/{name}" for name in sorted(found))
