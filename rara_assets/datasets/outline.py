"""Where the headings and code fences of a Markdown text are."""

import re
from collections.abc import Iterator

# Each pattern starts at a newline: that is far faster to search for than `^`.
_HEADING_OR_FENCE = re.compile(
    r"\n(?=[#`~ \t*+\d-])(?: {0,3}(#{1,6})(?:[ \t]([^\n]*+))?(?![^\n])"
    r"|[ \t]*+(?:(?:[-*+]|\d+[.)]) ++)?(`{3,}+(?![^\n`]*+`)|~{3,}+))"
)
_FENCE_END = re.compile(r"\n[ \t]*+(`{3,}+|~{3,}+)[ \t]*+(?![^\n])")

FENCE = 0


def landmarks(text: str) -> Iterator[tuple[int, int, int, str]]:
    """Start, end, level and title of each heading; a fenced block comes with the level `FENCE`."""
    padded = "\n" + text
    position = 0
    while match := _HEADING_OR_FENCE.search(padded, position):
        hashes, title, fence = match.groups()
        position = match.end()
        if hashes:
            title = title.strip() if title else ""
            if title.endswith("#") and (bare := title.rstrip("#"))[-1:] in ("", " "):
                title = bare.rstrip()
            yield match.start(), position - 1, len(hashes), title
            continue
        closers = (end.end() for end in _FENCE_END.finditer(padded, position) if end[1].startswith(fence))
        position = next(closers, len(padded))
        yield match.start(), position - 1, FENCE, ""
