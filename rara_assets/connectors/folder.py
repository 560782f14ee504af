"""Documents from a folder on this machine."""

import os
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from stat import S_ISREG
from typing import Annotated

from msgspec import Meta

from rara_assets.connectors.folder_walk import (
    EXTENDED,
    FolderWalk,
    PosixAcls,
    cannot_read,
    fingerprint_of,
    has_extended_acl,
)
from rara_assets.connectors.listing import (
    Content,
    Entry,
    Listing,
    ListingConnector,
    ShutOutError,
    without_own,
)
from rara_assets.connectors.permissions import PUBLIC
from rara_assets.connectors.port import Held, SourceCursor, TreeSettings
from rara_assets.connectors.selection import HOME_MARKERS, HOME_NAMES, Selection, key_of, local_roots
from rara_assets.contracts.errors import BadObjectError, UnavailableError, UsageError
from rara_assets.contracts.paths import AREAS
from rara_assets.runs.watchdog import note_progress

# Two edits within one tick of the file system's clock get the same times.
TICK_SECONDS = 0.02
COARSE_TICK_SECONDS = 2.0  # where times are whole seconds: FAT, HFS+ and some shares

_OPEN_FILE = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY


class FolderSettings(TreeSettings, frozen=True, kw_only=True):
    path: Annotated[str, Meta(min_length=1)]
    acl_above_root: bool = True

    def root_spellings(self, home: Path) -> list[str]:
        return local_roots(home, self.path)


class FolderConnector(ListingConnector[FolderSettings]):
    settings_type = FolderSettings
    publishes_metadata = False  # it is only the time of the last write

    _root: Path
    _listed_at: float
    _unused_walk: FolderWalk | None = None  # from `is_current`, for the listing that follows

    def is_current(self, cursor: SourceCursor) -> bool:
        walk = self._walk()
        is_current = cursor.state == walk.digest
        self._unused_walk = None if is_current else walk
        return is_current

    def list_documents(self, held: Mapping[str, Held]) -> Listing:
        walk, self._unused_walk = self._unused_walk or self._walk(), None
        entries, digest = walk.entries(held), walk.digest
        # A walk can miss a file that is being saved by renaming, so a deletion has to be seen twice.
        if any(os.path.lexists(f"{self._root}/{key}") for key in held.keys() - entries.keys()):
            walk = self._walk()
            later = walk.entries(held)
            digest = walk.digest if entries.keys() <= later.keys() else ""
            entries |= later
        self._listed_at = time.monotonic()
        return Listing(without_own(entries.values(), walk.own, held), SourceCursor(state=digest))

    def read(self, entry: Entry) -> Content | None:
        note_progress()
        try:
            if (content := self._read_as_listed(entry, self._listed_at)) is not None:
                return content
            if (newer := self._list_again(entry)) is None:
                return None
            if (content := self._read_as_listed(newer, time.monotonic())) is not None:
                return content
        except FileNotFoundError:
            return None
        except OSError as error:
            raise BadObjectError(cannot_read(error)) from None
        raise BadObjectError("It kept changing while it was read. The next sync tries again.")

    def _walk(self) -> FolderWalk:
        self._root = Path(os.path.realpath(self.context.home / Path(self.settings.path).expanduser()))
        off_limits = self._off_limits()
        selection = Selection(self.settings, self.settings.root_spellings(self.context.home))
        try:
            above = PosixAcls().of_folders(self._root.parents) if self.settings.acl_above_root else PUBLIC
            return FolderWalk(self._root, selection, off_limits, above)
        except OSError as error:
            kind = ShutOutError if isinstance(error, PermissionError) else UnavailableError
            raise kind(
                f"The folder {self._root} cannot be listed: {error.strerror}. "
                "Check `path`, and that the folder is mounted and readable. Nothing was deleted."
            ) from None

    def _off_limits(self) -> set[str]:
        """Return the home's own files, as paths below the root."""
        home = self.context.home
        paths = set()
        for data in (folder for folder in (self._root, *self._root.parents) if folder.name == "data"):
            is_stored = self._root == data or self._root.relative_to(data).parts[0] in AREAS
            if is_stored and any(os.path.lexists(data.parent / marker) for marker in HOME_MARKERS):
                raise UsageError(
                    f"`path` leads into {data}, which is RARA's own. Choose a folder outside it."
                )
        for own in (*(home / name for name in HOME_NAMES), self.context.cache):
            real = Path(os.path.realpath(own))
            if self._root.is_relative_to(real):
                raise UsageError(f"`path` leads into {own}, which is RARA's own. Choose a folder outside it.")
            if real.is_relative_to(self._root):
                paths.add(real.relative_to(self._root).as_posix())
        return paths

    def _read_as_listed(self, entry: Entry, listed_at: float) -> Content | None:
        """Return the content, unless the path now leads to another file or the file has changed."""
        expected = entry.fingerprint.removesuffix(EXTENDED)
        descriptor = os.open(f"{self._root}/{entry.locator}", _OPEN_FILE)
        try:
            stat = os.fstat(descriptor)
            if fingerprint_of(stat) != expected:
                return None
            # Once the listed tick is over, any edit that the read misses must move the fingerprint.
            tick = TICK_SECONDS if stat.st_ctime_ns % 1_000_000_000 else COARSE_TICK_SECONDS
            if (wait := listed_at + tick - time.monotonic()) > 0:
                time.sleep(wait)
            data = os.read(descriptor, stat.st_size)
            while len(data) < stat.st_size and (more := os.read(descriptor, stat.st_size - len(data))):
                data += more
            if fingerprint_of(os.fstat(descriptor)) != expected:
                return None
            if has_extended_acl(descriptor) != entry.fingerprint.endswith(EXTENDED):
                return None  # set within the listed tick
        finally:
            os.close(descriptor)
        return Content(data, _metadata(stat), entry=entry)

    def _list_again(self, entry: Entry) -> Entry | None:
        """Return the entry of a file that changed. Anything but a plain edit is left to the next listing."""
        path = self._root / entry.locator
        stat = path.lstat()
        if (
            key_of(entry.locator) != entry.key
            or os.path.realpath(path) != str(path)
            or not S_ISREG(stat.st_mode)
            or stat.st_size > self.settings.max_document_bytes
        ):
            return None
        acls = PosixAcls()
        parents = acls.of_folders(
            folder
            for folder in path.parents
            if self.settings.acl_above_root or folder.is_relative_to(self._root)
        )
        extended = has_extended_acl(str(path))
        fingerprint = fingerprint_of(stat) + EXTENDED * extended
        return Entry(
            entry.key, fingerprint, acls.of_file(parents, stat, extended), stat.st_size, entry.locator
        )


def _metadata(stat: os.stat_result) -> dict[str, str]:
    try:
        return {"modified_at": _as_instant(int(stat.st_mtime))}
    except (OverflowError, ValueError):  # a time past the year 9999
        return {}


@lru_cache(256)  # neighbours were often written in the same second
def _as_instant(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()
