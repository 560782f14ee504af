"""Which files of a tree are documents, and what their keys are."""

import re
from functools import cache
from typing import TYPE_CHECKING

from rara_assets.connectors.port import ConnectorSettings

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# Beside dot files: what Windows and Office hide, and what a file system or archiver leaves behind.
_HIDDEN_PREFIXES = (".", "~$")
_HIDDEN_NAMES = frozenset(
    {"Thumbs.db", "desktop.ini", "$RECYCLE.BIN", "System Volume Information", "lost+found", "__MACOSX"}
)


class TreeSettings(ConnectorSettings, frozen=True, kw_only=True):
    """Settings for a source whose keys are paths. Patterns are those of .gitignore, in any letter case."""

    include: tuple[str, ...] | str = ()
    exclude: tuple[str, ...] | str = ()
    hidden: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        Selection(self)


class Selection:
    """Paths are relative to the source's root. A folder's ends with a slash, and the root's is empty."""

    def __init__(self, settings: TreeSettings) -> None:
        self._include = _compile(settings.include)
        self._exclude = _compile(settings.exclude)
        self._hidden = settings.hidden
        self.enters = cache(self._enters)

    def takes(self, path: str) -> bool:
        folder, slash, name = path.rpartition("/")
        return self.enters(folder + slash) and self.takes_in(folder + slash, name)

    def takes_in(self, folder: str, name: str) -> bool:
        """The same, for a file in a folder that is known to be entered."""
        if (name.startswith(_HIDDEN_PREFIXES) or name in _HIDDEN_NAMES) and self._hides(name):
            return False
        if self._exclude is not None and self._exclude.match_file((folder + name).lower()):
            return False
        return self._include is None or self._include.match_file((folder + name).lower())

    def _enters(self, folder: str) -> bool:
        path = ""
        for name in folder.split("/")[:-1]:
            path += name.lower() + "/"
            if self._hides(name) or (self._exclude is not None and self._exclude.match_file(path)):
                return False
        return True

    def _hides(self, name: str) -> bool:
        if self._hidden:
            return name == ".git"
        return name.startswith(_HIDDEN_PREFIXES) or name in _HIDDEN_NAMES


def key_of(path: str) -> str:
    r"""The key of a path decoded with surrogateescape: each byte that is not UTF-8 is written \xNN.

    A backslash that comes before an x is written that way too, so distinct paths have distinct keys.
    """
    if path.isascii() and "\\" not in path:
        return path
    return path.replace("\\x", "\\x5cx").encode(errors="surrogateescape").decode(errors="backslashreplace")


def _compile(patterns: tuple[str, ...] | str) -> "GitIgnoreSpec | None":
    if not patterns:
        return None
    from pathspec import GitIgnoreSpec

    lines = [patterns] if isinstance(patterns, str) else patterns
    return GitIgnoreSpec.from_lines(map(_as_meant, lines))


def _as_meant(pattern: str) -> str:
    # To git "./drafts" matches nothing, and to pathspec "drafts/**" matches the folder itself.
    pattern = re.sub(r"^(!?)\./", r"\1/", pattern.strip().lower())
    return pattern + "/*" if pattern.endswith("/**") else pattern
