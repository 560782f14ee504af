"""A text's chunks as an artifact lists them, after the text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from hashlib import sha256

import msgspec
import stringzilla
from msgspec import Struct

from rara_assets.datasets.chunker import Chunk, Tables
from rara_assets.datasets.normalize import Normalized

_WORD = re.compile(r"\w")
_LONGEST_HEADER = 4000
_count: Callable[[bytes, bytes], int] = stringzilla.count


class ListedChunk(Struct, array_like=True, omit_defaults=True, gc=False):
    """A stored chunk. Chunker 1 stored nothing after `heading_path`.

    `digest` covers its text, headings and table header but not its place, so an edit elsewhere keeps it.
    """

    digest: str
    start: int
    end: int
    heading_path: tuple[str, ...]
    line_start: int | None = None
    line_end: int | None = None
    page_start: int | None = None
    page_end: int | None = None
    table_header: tuple[int, int] | None = None  # offsets, if the chunk begins further down a table


def list_chunks(document: Normalized, chunks: Iterable[Chunk]) -> tuple[list[ListedChunk], int]:
    """List a document's chunks, and return the sum of their sizes in bytes too."""
    text, listed, total_bytes = document.text, [], 0
    seen: dict[str, int] = {}
    tables, firsts, lasts = None, document.lines, document.last_lines or document.lines
    line = position = 0
    for start, end, heading_path in chunks:
        content, above, header = text[start:end].encode(), msgspec.json.encode(heading_path), None
        total_bytes += len(content)
        if text[start] == "|" and (header := (tables := tables or Tables(text)).header_above(start)):
            header = header[0], min(header[1], header[0] + _LONGEST_HEADER)
            above += text[header[0] : header[1]].encode()
        digest = first = sha256(above + content).hexdigest()[:20]
        if repeats := seen.get(first, 0):
            digest = sha256(f"{first} {repeats}".encode()).hexdigest()[:20]
        seen[first] = repeats + 1
        line_start = line_end = None
        if firsts:
            line += (
                text.count("\n", position, start) if position <= start else -text.count("\n", start, position)
            )
            line_start = firsts[line]
            line, position = line + _count(content, b"\n"), end
            line_end = lasts[line]
        listed.append(ListedChunk(digest, start, end, heading_path, line_start, line_end, None, None, header))
    if document.pages:
        _add_pages(document, listed)
    return listed, total_bytes


def _add_pages(document: Normalized, chunks: list[ListedChunk]) -> None:
    offsets, numbers = zip(*document.pages, strict=True)
    for chunk in chunks:
        # A page may begin just after the sign of a heading, list item or row.
        word = _WORD.search(document.text, chunk.start, chunk.end)
        first = bisect_right(offsets, word.start() if word else chunk.start) - 1
        last = bisect_left(offsets, chunk.end) - 1
        if on := numbers[max(first, 0) : last + 1]:
            chunk.page_start, chunk.page_end = min(on), max(on)
