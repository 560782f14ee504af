"""One pass over a folder tree. It opens no file."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from stat import S_ISREG

from msgspec.structs import replace

from rara_assets.connectors.acl import Acl, all_of
from rara_assets.connectors.listing import Entry
from rara_assets.connectors.port import Held
from rara_assets.connectors.posix_acl import PosixAcls, has_extended_acl
from rara_assets.connectors.selection import Selection, key_of

MAX_DEPTH = 200
EXTENDED = "+"  # ends the fingerprint of a file with an extended ACL, as in `ls -l`

_OPEN_FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW


def fingerprint_of(stat: os.stat_result) -> str:
    # No one can put ctime back, and it also moves with the owner, the mode and the extended ACL.
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns} {stat.st_ino}"


class FolderWalk:
    """An entry's locator is the path, below the root, of the regular file that holds its content."""

    def __init__(
        self, root: Path, selection: Selection, off_limits: Collection[str], held: Mapping[str, Held]
    ) -> None:
        self._root = os.path.join(root, "")  # noqa: PTH118 - exactly one trailing slash
        self._selection = selection
        self._off_limits = off_limits
        self._held = held
        self._acls = PosixAcls()
        self._entries: dict[str, Entry] = {}
        self._links: list[tuple[str, Acl]] = []
        self._unlisted: dict[str, str] = {}

    def entries(self, above_root: Acl) -> dict[str, Entry]:
        """Raises OSError if the root itself cannot be listed."""
        self._walk(self._root, None, "", above_root)
        self._add_links()
        self._add_unlisted()
        return self._entries

    def _walk(self, name: str, parent: int | None, folder: str, parents: Acl) -> None:
        # Opened through its parent, so that a folder swapped for a link cannot lead the walk outside.
        descriptor = os.open(name, _OPEN_FOLDER, dir_fd=parent)
        try:
            acl = self._acls.of_folder(parents, os.fstat(descriptor), has_extended_acl(descriptor))
            for child in self._scan(descriptor, folder, acl):
                path = f"{folder}{child}/"
                if folder + child in self._off_limits or not self._selection.enters(path):
                    continue
                if path.count("/") > MAX_DEPTH:
                    self._unlisted[key_of(path)] = f"it lies more than {MAX_DEPTH} folders deep"
                    continue
                try:
                    self._walk(child, descriptor, path, acl)
                except FileNotFoundError:
                    pass
                except OSError as error:
                    self._unlisted[key_of(path)] = str(error.strerror)
        finally:
            os.close(descriptor)

    def _scan(self, descriptor: int, folder: str, acl: Acl) -> list[str]:
        """Add the folder's files, and return the names of its folders. This loop is the hot path."""
        folders = []
        entries, held, takes, off_limits = (
            self._entries,
            self._held,
            self._selection.takes_in,
            self._off_limits,
        )
        file_acls: dict[tuple[int, int, int, bool], Acl] = {}
        with os.scandir(descriptor) as children:
            for child in children:
                name = child.name
                if child.is_dir(follow_symlinks=False):
                    folders.append(name)
                    continue
                path = folder + name
                if not takes(folder, name) or path in off_limits:
                    continue
                key = key_of(path)
                try:
                    stat = child.stat(follow_symlinks=False)
                except FileNotFoundError:
                    continue
                except OSError as error:
                    entries[key] = Entry(key, "", problem=cannot_read(error))
                    continue
                if not S_ISREG(mode := stat.st_mode):
                    if child.is_symlink():
                        self._links.append((path, acl))
                    continue
                fingerprint = fingerprint_of(stat)
                known = held.get(key)
                extended = (known is None or known.fingerprint != fingerprint) and has_extended_acl(
                    self._root + path
                )
                if extended:
                    fingerprint += EXTENDED
                rights = (mode, stat.st_uid, stat.st_gid, extended)
                if (file_acl := file_acls.get(rights)) is None:
                    file_acl = file_acls[rights] = self._acls.of_file(acl, stat, extended)
                entries[key] = Entry(key, fingerprint, file_acl, stat.st_size, path)
        return folders

    def _add_links(self) -> None:
        """A link counts only if it ends at a file that is a document in its own right."""
        linked = {}
        for path, parents in self._links:
            key = key_of(path)
            try:
                real = os.path.realpath(self._root + path, strict=True)
            except PermissionError as error:
                if key in self._held:
                    linked[key] = Entry(key, "", problem=cannot_read(error))
                continue
            except OSError:
                continue
            if real.startswith(self._root) and (
                target := self._entries.get(key_of(real.removeprefix(self._root)))
            ):
                linked[key] = replace(target, key=key, acl=all_of(parents, target.acl))
        self._entries |= linked

    def _add_unlisted(self) -> None:
        """What is held below a folder that cannot be listed stays, stale and readable by nobody."""
        if not self._unlisted:
            return
        for folder, cause in self._unlisted.items():
            problem = f"The folder cannot be listed: {cause}. Make it readable or exclude it."
            self._entries[folder] = Entry(folder, "", problem=problem)
        folders = tuple(self._unlisted)
        for key in self._held.keys() - self._entries.keys():
            if key.startswith(folders):
                problem = "A folder above it cannot be listed. Make that readable or exclude it."
                self._entries[key] = Entry(key, "", problem=problem)


def cannot_read(error: OSError) -> str:
    return f"It cannot be read: {error.strerror}. Make it readable or exclude it."
