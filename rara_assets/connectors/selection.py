"""Which files of a tree are documents, and what their keys are."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from rara_assets.connectors.port import ConnectorSettings
from rara_assets.contracts.errors import UsageError

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


# Beside dot files: what Windows and Office hide, and what a file system or archiver leaves behind.
_HIDDEN_PREFIXES = (".", "~$")
_HIDDEN_NAMES = frozenset(
    {"Thumbs.db", "desktop.ini", "$RECYCLE.BIN", "System Volume Information", "lost+found", "__MACOSX"}
)
_OUTSIDE = re.compile(
    r"~/|[a-z]:/|//|\w+://|(.*/)?\.\.(/|$)|/(home|users|volumes|mnt|media|srv|root|tmp|var|opt|private)/[^/]+/[^/]"
)
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")


class TreeSettings(ConnectorSettings, frozen=True, kw_only=True):
    """Settings for a source whose keys are paths. Patterns are those of .gitignore, in any letter case."""

    include: tuple[str, ...] | str = ()
    exclude: tuple[str, ...] | str = ()
    hidden: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, patterns in (("include", self.include), ("exclude", self.exclude)):
            if isinstance(patterns, str) and re.search("[,;]", _BRACES.sub("", patterns)):
                raise ValueError(f'`{name}` is one text with a comma or semicolon. Write a list: ["a", "b"]')
            _compile(reading for line in _lines(patterns) for reading in _readings(line))


class Selection:
    """Paths are relative to the source's root. A folder's ends with a slash, and the root's is empty."""

    def __init__(self, settings: TreeSettings, roots: Sequence[str] = ()) -> None:
        """`roots` are the spellings of the source's own location, with which a pattern may begin."""
        self._include = _compile(_patterns("include", settings.include, roots))
        self._exclude = _compile(_patterns("exclude", settings.exclude, roots))
        self._hidden = settings.hidden
        self.enters = cache(self._enters)

    def takes(self, path: str) -> bool:
        folder, slash, name = path.rpartition("/")
        return self.enters(folder + slash) and self.takes_in(folder + slash, name)

    def takes_in(self, folder: str, name: str) -> bool:
        """The same, for a file in a folder that is known to be entered."""
        if (name.startswith(_HIDDEN_PREFIXES) or name in _HIDDEN_NAMES) and self._hides(name):
            return False
        if self._exclude is not None and self._exclude.match_file(_folded(folder + name)):
            return False
        return self._include is None or self._include.match_file(_folded(folder + name))

    def _enters(self, folder: str) -> bool:
        path = ""
        for name in folder.split("/")[:-1]:
            path += _folded(name) + "/"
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


def local_roots(home: Path, typed: str) -> list[str]:
    """The spellings of a folder on this machine: as typed, absolute, and with links resolved."""
    folder = home / Path(typed).expanduser()
    return [os.path.normpath(typed), os.path.normpath(folder), os.path.realpath(folder)]


def _patterns(setting: str, typed: tuple[str, ...] | str, roots: Sequence[str]) -> Iterator[str]:
    """Yield each reading of each pattern. An exclusion also leaves out whatever else it may mean."""
    for line in _lines(typed):
        sign = "!" * line.startswith("!")
        is_exclusion = setting == "exclude" and not sign
        path = line.removeprefix(sign).replace("\\", "/")
        real = os.path.expanduser(path)  # noqa: PTH111 - a trailing slash must stay
        is_absolute = real.startswith("/") and "/" in real.strip("/") and "\0" not in real
        spellings = [path.removeprefix("./"), real, *[os.path.realpath(real)] * is_absolute]
        is_outside = bool(_OUTSIDE.match(_folded(path))) or (is_absolute and os.path.lexists(real))
        below = [
            "/" + rest
            for root in roots
            for spelling in spellings
            if _folded(spelling).startswith(start := _folded(root).rstrip("/") + "/")
            and (rest := _folded(spelling).removeprefix(start))
            # "docs/*" may as well mean a folder docs inside the source, so it does not stand for all of it.
            and (is_outside or (is_exclusion and rest.strip("*/")))
        ]
        if is_outside and (not below or _OUTSIDE.match("." + below[0])):
            raise UsageError(
                f"The pattern {line!r} in `{setting}` does not lead to a place inside the source. "
                "Write the path from the source's root, such as './hr/'. Nothing was changed."
            )
        for each in [sign + path for path in below] + [line] * (not is_outside):
            yield from _readings(each)
        if setting == "exclude":  # a name such as "[old] hr", "#hr" or "!hr", as it is
            for each in below or [line]:
                if re.search(r"\[|^!", each) and "\\" not in each and not (sign and below):
                    yield _as_meant(re.sub(r"([][]|^!)", r"\\\1", each))


def _lines(typed: tuple[str, ...] | str) -> list[str]:
    lines = (
        line.strip() for each in ([typed] if isinstance(typed, str) else typed) for line in each.splitlines()
    )
    return [line for line in lines if line]


def _readings(pattern: str) -> Iterator[str]:
    if braces := _BRACES.search(pattern):
        for choice in braces[1].split(","):
            yield from _readings(pattern[: braces.start()] + choice.strip() + pattern[braces.end() :])
    # A backslash is Windows's slash, but before some signs it is also git's escape.
    yield _as_meant(pattern.replace("\\", "/"))
    if re.search(r"\\[][*?!# ]", pattern) and not pattern.endswith("\\"):
        yield _as_meant(re.sub(r"\\(?![][*?!# ])", "/", pattern))


def _as_meant(pattern: str) -> str:
    # To git "./a" matches nothing and "#a" is a comment. To pathspec "a/**" matches the folder itself.
    pattern = re.sub(r"^(!?)\./", r"\1/", _folded(pattern))
    pattern = re.sub(r"/(?:\.?/|\.$)+", "/", pattern)
    return "\\" * pattern.startswith("#") + pattern + "/*" * pattern.endswith("/**")


def _folded(path: str) -> str:
    """One spelling for every letter case and Unicode form. A Mac decomposes accents and Hangul in names."""
    if path.isascii():
        return path.lower()
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", path).casefold().replace("i\u0307", "i"))


def _compile(patterns: Iterable[str]) -> "GitIgnoreSpec | None":
    if not (lines := list(patterns)):
        return None
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(lines)


UNKNOWN_MEDIA_TYPE = "application/octet-stream"

_OFFICE = "application/vnd.openxmlformats-officedocument"
_BY_SUFFIX = {
    "csv": "text/csv",
    "docx": f"{_OFFICE}.wordprocessingml.document",
    "eml": "message/rfc822",
    "htm": "text/html",
    "html": "text/html",
    "json": "application/json",
    "markdown": "text/markdown",
    "md": "text/markdown",
    "pdf": "application/pdf",
    "pptx": f"{_OFFICE}.presentationml.presentation",
    "tsv": "text/tab-separated-values",
    "txt": "text/plain",
    "xhtml": "application/xhtml+xml",
    "xlsx": f"{_OFFICE}.spreadsheetml.sheet",
    "xml": "application/xml",
}


def media_type_of(key: str) -> str:
    _, dot, suffix = key.rpartition(".")
    return _BY_SUFFIX.get(suffix.lower(), UNKNOWN_MEDIA_TYPE) if dot else UNKNOWN_MEDIA_TYPE
