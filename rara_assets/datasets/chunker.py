"""Splits canonical text into chunks with exact offsets."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple
from zlib import crc32

import msgspec

from rara_assets.contracts.errors import UsageError, suggest
from rara_assets.datasets.normalize.markdown import FENCE, landmarks
from rara_assets.datasets.normalize.outline import Landmark

# Raise this whenever the same text and settings would give other chunks.
CHUNKER_VERSION = "2"

_UNITS = ("characters", "tokens")
_NON_BLANK = re.compile(r"\S")
_BLANK = re.compile(r"\s")
_SENTENCE_ENDS = (". ", "? ", "! ", "。")
# A first guess at how far a number of tokens reaches; the tokenizer then has the last word.
_CHARACTERS_PER_TOKEN = 5
_MAX_TITLE = 300
_ROWS = re.compile(r"(?:\n[ \t]*+\|[^\n|]*+\|[^\n]*+)++")
_HEADER = re.compile(r"[^\n]++\n[ \t|:]*+-[ \t|:-]*+(?![^\n])")


class Chunk(NamedTuple):
    """`text[start:end]`, in code points, under the headings of `heading_path`, outermost first."""

    start: int
    end: int
    heading_path: tuple[str, ...]


class Tables:
    """Finds the tables of a text: runs of lines that begin with a bar and have another, outside fences."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._spans: list[tuple[int, int]] = []
        self._headers: dict[int, int] = {}  # the end of each, by the start of its table
        if "|" not in text:
            return
        has_fences = "```" in text or "~~~" in text
        fences = [each[:2] for each in landmarks(text) if each[2] == FENCE] if has_fences else []
        for rows in _ROWS.finditer("\n" + text):
            start = rows.start()
            if not _span_at(fences, start):
                self._spans.append((start, rows.end() - 1))
                if header := _HEADER.match(text, start, rows.end() - 1):
                    self._headers[start] = header.end()

    def row_at(self, position: int) -> tuple[int, int] | None:
        """Return the row that `position` lies in or ends, if there is one."""
        if not (table := _span_at(self._spans, position)):
            return None
        line = self._text.rfind("\n", 0, position) + 1
        end = self._text.find("\n", position, table[1])
        first = self._text.index("|", line)
        return (first, table[1] if end < 0 else end) if first <= position else None

    def header_above(self, position: int) -> tuple[int, int] | None:
        """Return the header, with its rule, of the table in whose later lines `position` lies."""
        table = _span_at(self._spans, position)
        if table and table[0] in self._headers and position > (first := self._text.index("|", table[0])):
            return first, self._headers[table[0]]
        return None

    def steady_cut(self, floor: int, halfway: int, limit: int) -> int | None:
        """Return the end of a row between `halfway` and `limit`, if `limit` is in a table's body.

        The row is chosen by its hash, so a row that is added above leaves most later cuts where they were.
        """
        if not (table := _span_at(self._spans, limit)):
            return None
        text, body = self._text, self._headers.get(table[0], table[0])
        if limit == table[1] or (last := text.rfind("\n", max(floor, body) + 1, limit + 1)) < 0:
            return None
        # At least two rows compete, or wide rows would always be cut in the same step.
        reach = min(halfway, text.rfind("\n", 0, last))
        first = text.rfind("\n", 0, max(reach, floor, body + 1)) + 1
        rows = text[first:last].encode().split(b"\n")
        chosen = max(reversed(range(len(rows))), key=list(map(crc32, rows)).__getitem__)
        return first + len(b"\n".join(rows[: chosen + 1]).decode())


def _span_at(spans: Sequence[tuple[int, int]], position: int) -> tuple[int, int] | None:
    index = bisect_right(spans, (position + 1,)) - 1
    return spans[index] if index >= 0 and position <= spans[index][1] else None


@dataclass(frozen=True, slots=True)
class Chunker:
    """Splits each section on its own, so that an edit moves no boundary in another.

    No chunk is over `size`, except to keep one table row whole. Tokens are those of `tokenizer`, the
    content of a Hugging Face tokenizer.json, or else those of cl100k_base.
    """

    size: int = 2000
    overlap: int = 0
    unit: Literal["characters", "tokens"] = "characters"
    tokenizer: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.unit not in _UNITS:
            raise UsageError(f"{self.unit!r} is not a chunk unit. {suggest(str(self.unit), _UNITS)}")
        if self.size < 1:
            raise UsageError(f"The chunk size is {self.size}. Set it to 1 or more.")
        if not 0 <= self.overlap < self.size:
            raise UsageError(f"The chunk overlap is {self.overlap}. Set it from 0 to {self.size - 1}.")
        if self.tokenizer is not None:
            _token_splitter(self.size, self.tokenizer)

    def split(self, text: str, outline: Sequence[Landmark] = ()) -> list[Chunk]:
        """Split a text. A document's `outline`, if it has one, takes the place of Markdown headings."""
        tables = None
        chunks: list[Chunk] = []
        by_characters = self.unit == "characters"
        for start, body, end, path in _sections(text, outline or landmarks(text)):
            if body >= end and chunks and self._fits(text[chunks[-1].start : end], self.size):
                chunks[-1] = chunks[-1]._replace(end=end)
            elif by_characters and end - start <= self.size:
                chunks.append(Chunk(start, end, path))
            else:
                tables = tables or Tables(text)
                chunks += [Chunk(*span, path) for span in self._spans(text, tables, start, body, end)]
        return chunks

    def _spans(
        self, text: str, tables: Tables, start: int, fresh: int, end: int
    ) -> Iterator[tuple[int, int]]:
        """Yield a section's spans. `fresh` is where a chunk's own text begins, after headings or overlap."""
        while True:
            cut = self._next_cut(text, tables, start, fresh, end)
            stop = start + len(text[start:cut].rstrip())
            yield start, stop
            if not (following := _NON_BLANK.search(text, cut, end)):
                return
            fresh = following.start()
            overlap_start = self._overlap_start(text, tables, start, stop) if self.overlap else stop
            start = fresh
            if overlap_start < stop:
                # The overlap gives way if it leaves no room for new text or for a whole row.
                reach = self._next_cut(text, tables, overlap_start, fresh, end)
                if reach > fresh and self._fits(text[overlap_start:reach], self.size):
                    start = overlap_start

    def _next_cut(self, text: str, tables: Tables, start: int, fresh: int, end: int) -> int:
        if self.unit == "characters":
            return _cut(text, tables, start, fresh, end, self.size)
        length = self.size * _CHARACTERS_PER_TOKEN
        fitting = start
        may_grow = True
        while True:
            cut = _cut(text, tables, start, fresh, end, length)
            pieces = _token_splitter(self.size, self.tokenizer)(text[start:cut])
            if len(pieces) <= 1:
                if cut == end or not may_grow:
                    return cut
                fitting, length = cut, length * 3 // 2 + 1
            elif fitting > start:
                return fitting
            elif length == 1 or cut - start > length:
                return cut
            else:
                may_grow = False
                length = max(1, min(cut - start - 1, max(len(pieces[0]), (cut - start) * 2 // 3)))

    def _overlap_start(self, text: str, tables: Tables, start: int, stop: int) -> int:
        """Return the start of the last whole words or rows of a chunk that fit the overlap."""
        length = self.overlap * (1 if self.unit == "characters" else _CHARACTERS_PER_TOKEN)
        while length:
            position = max(stop - length, start + 1)
            if (row := tables.row_at(position)) and row[0] < position:
                position = row[1]
            elif blank := _BLANK.search(text, position - 1, stop):
                position = blank.end()
            if not (word := _NON_BLANK.search(text, position, stop)):
                break
            if self._fits(text[word.start() : stop], self.overlap):
                return word.start()
            length = length * 3 // 4
        return stop

    def _fits(self, piece: str, size: int) -> bool:
        if self.unit == "characters":
            return len(piece) <= size
        return len(_token_splitter(size, self.tokenizer)(piece)) <= 1


def _sections(text: str, marks: Iterable[Landmark]) -> Iterator[tuple[int, int, int, tuple[str, ...]]]:
    """Yield each section's start, body start, end and path. A heading with no body joins the next."""
    levels: list[int] = []
    path: tuple[str, ...] = ()
    start = body = len(text) - len(text.lstrip())
    for heading_start, heading_end, level, title in marks:
        if level == FENCE:
            continue
        if content := text[body:heading_start].rstrip():
            yield start, body + len(content) - len(content.lstrip()), body + len(content), path
            start = first.start() if (first := _NON_BLANK.search(text, heading_start)) else heading_start
        while levels and levels[-1] >= level:
            levels.pop()
        path = path[: len(levels)]
        if title is not None:
            path += (title[:_MAX_TITLE],)
            levels.append(level)
        body = heading_end
    end = len(text.rstrip())
    if start < end:
        first = _NON_BLANK.search(text, body)
        yield start, first.start() if first else end, end, path


def _cut(text: str, tables: Tables, start: int, fresh: int, end: int, length: int) -> int:
    """Return the best place to end a chunk of at most `length` characters."""
    remaining = end - start
    if remaining <= length:
        return end
    # Two middling chunks are of more use than a full one and a scrap.
    limit = start + (remaining * 2 // 3 if remaining < length * 5 // 4 else length)
    floor = fresh if fresh < limit else start
    halfway = (floor + limit) // 2 + 1
    if (cut := text.rfind("\n\n", halfway, limit + 2)) >= 0:
        return cut
    if row := tables.row_at(limit):
        if steady := tables.steady_cut(floor, halfway, limit):
            return steady
        if row[1] <= start + length:
            return row[1]
        # Only a row that is too long for any chunk takes its headings past the size.
        return row[0] if row[0] > floor or (row[0] > start and row[1] - row[0] <= length) else row[1]
    if (cut := text.rfind("\n", halfway, limit + 1)) >= 0:
        return cut
    floor = max(floor, text.rfind("\n", floor, limit))
    if (cut := max(text.rfind(mark, halfway, limit) for mark in _SENTENCE_ENDS)) >= 0:
        return cut + 1
    if (cut := text.rfind(" ", floor + 1, limit + 1)) >= 0:
        return cut
    while limit > halfway and unicodedata.category(text[limit]) in ("Mn", "Mc", "Cf"):
        limit -= 1
    return limit


@lru_cache(8)
def _token_splitter(size: int, tokenizer: str | None) -> Callable[[str], list[str]]:
    # The library carries cl100k_base, so nothing is downloaded.
    from semantic_text_splitter import TextSplitter

    if tokenizer is None:
        return TextSplitter.from_tiktoken_model("gpt-4", size).chunks
    try:
        # A file that truncates or pads to the model's length would give that length for every text.
        counting = msgspec.json.decode(tokenizer, type=dict) | {"truncation": None, "padding": None}
        return TextSplitter.from_huggingface_tokenizer_str(
            msgspec.json.encode(counting).decode(), size
        ).chunks
    except Exception as error:  # the library raises nothing more specific
        raise UsageError(f"The tokenizer cannot be read: {error}. Give a model's tokenizer.json.") from None
