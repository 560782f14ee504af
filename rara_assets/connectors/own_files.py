"""Finds RARA's own files in a source: those of any home, and of any backup. They are never documents."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from fnmatch import filter as matching

from rara_assets.connectors.listing import Entry
from rara_assets.connectors.port import Held

HOME_NAMES = ("data", ".rara", ".env", "rara.toml")
HOME_MARKERS = ("rara.toml", ".rara", ".backup.lock")

_SIGNS = frozenset({*HOME_MARKERS, "backup.json", "state"})


def own_names(names: Collection[str], has_file: Callable[[str], bool]) -> Collection[str]:
    """Return those of a folder's names that are RARA's. `has_file` looks for a path below the folder."""
    if _SIGNS.isdisjoint(names):
        return ()
    if "state" in names and has_file("state/home.id"):  # a home's data/, moved or copied by itself
        return names
    if "backup.json" in names and (dumps := matching(names, "database-*.dump")):
        return {*HOME_NAMES, *HOME_MARKERS, "backup.json", *dumps}
    return {*HOME_NAMES, *HOME_MARKERS} if any(marker in names for marker in HOME_MARKERS) else ()


def own_paths(paths: Collection[str]) -> set[str]:
    """Return RARA's files and folders in a complete listing of a tree."""
    if not any(path.endswith(("rara.toml", "backup.json", ".backup.lock", "home.id")) for path in paths):
        return set()
    files, folders = set(paths), defaultdict(set)
    for path in files:
        for each in _with_parents(path):
            folder, slash, name = each.rpartition("/")
            folders[folder + slash].add(name)
    return {
        folder + name
        for folder, names in folders.items()
        for name in own_names(names, lambda path: folder + path in files)  # noqa: B023 - called at once
    }


def without_own(entries: Iterable[Entry], own: Collection[str], held: Mapping[str, Held]) -> list[Entry]:
    """Drop the entries below these paths. What is held of them is marked, so that it leaves at once."""
    if not own:
        return list(entries)

    folders = tuple(f"{path}/" for path in own)

    def is_own(key: str) -> bool:
        return key in own or key.startswith(folders)

    published = [key for key, known in held.items() if known.revision is not None and is_own(key)]
    marked = [Entry(key, "own", skipped="RARA's own") for key in published]
    return [entry for entry in entries if not is_own(entry.key)] + marked


def _with_parents(path: str) -> Iterator[str]:
    while path:
        yield path
        path = path.rpartition("/")[0]
