"""Splits canonical text into chunks with exact offsets."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from rara_assets.contracts.errors import UsageError, suggest
from rara_assets.datasets.normalize.markdown import FENCE, landmarks

# Raise this whenever the same text and settings would give other chunks.
CHUNKER_VERSION = "1"

_UNITS = ("characters", "tokens")
_NON_BLANK = re.compile(r"\S")
_BLANK = re.compile(r"\s")
_SENTENCE_ENDS = (". ", "? ", "! ", "。")
# A first guess at how far a number of tokens reaches; the tokenizer then has the last word.
_CHARACTERS_PER_TOKEN = 5
_MAX_TITLE = 300


class Chunk(NamedTuple):
    """`text[start:end]`, in code points, under the headings of `heading_path`, outermost first."""

    start: int
    end: int
    heading_path: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Chunker:
    """Splits each section on its own, so that an edit moves no boundary in another.

    No chunk is over `size`, except to keep one table row whole. Tokens are those of cl100k_base.
    """

    size: int = 2000
    overlap: int = 0
    unit: Literal["characters", "tokens"] = "characters"

    def __post_init__(self) -> None:
        if self.unit not in _UNITS:
            raise UsageError(f"{self.unit!r} is not a chunk unit. {suggest(str(self.unit), _UNITS)}")
        if self.size < 1:
            raise UsageError(f"The chunk size is {self.size}. Set it to 1 or more.")
        if not 0 <= self.overlap < self.size:
            raise UsageError(f"The chunk overlap is {self.overlap}. Set it from 0 to {self.size - 1}.")

    def split(self, text: str) -> list[Chunk]:
        chunks: list[Chunk] = []
        by_characters = self.unit == "characters"
        for start, body, end, path in _sections(text):
            if body >= end and chunks and self._fits(text[chunks[-1].start : end], self.size):
                chunks[-1] = chunks[-1]._replace(end=end)
            elif by_characters and end - start <= self.size:
                chunks.append(Chunk(start, end, path))
            else:
                chunks += [Chunk(left, right, path) for left, right in self._spans(text, start, body, end)]
        return chunks

    def _spans(self, text: str, start: int, fresh: int, end: int) -> Iterator[tuple[int, int]]:
        """Yield a section's spans. `fresh` is where a chunk's own text begins, after headings or overlap."""
        while True:
            cut = self._next_cut(text, start, fresh, end)
            stop = start + len(text[start:cut].rstrip())
            yield start, stop
            if not (following := _NON_BLANK.search(text, cut, end)):
                return
            fresh = following.start()
            overlap_start = self._overlap_start(text, start, stop) if self.overlap else stop
            start = fresh
            if overlap_start < stop:
                # The overlap gives way if it leaves no room for new text or for a whole row.
                reach = self._next_cut(text, overlap_start, fresh, end)
                if reach > fresh and self._fits(text[overlap_start:reach], self.size):
                    start = overlap_start

    def _next_cut(self, text: str, start: int, fresh: int, end: int) -> int:
        if self.unit == "characters":
            return _cut(text, start, fresh, end, self.size)
        length = self.size * _CHARACTERS_PER_TOKEN
        fitting = start
        may_grow = True
        while True:
            cut = _cut(text, start, fresh, end, length)
            pieces = _token_splitter(self.size)(text[start:cut])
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

    def _overlap_start(self, text: str, start: int, stop: int) -> int:
        """Return the start of the last whole words or rows of a chunk that fit the overlap."""
        length = self.overlap * (1 if self.unit == "characters" else _CHARACTERS_PER_TOKEN)
        while length:
            position = max(stop - length, start + 1)
            if (row := _row_at(text, position, start, stop)) and row[0] < position:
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
        return len(_token_splitter(size)(piece)) <= 1


def _sections(text: str) -> Iterator[tuple[int, int, int, tuple[str, ...]]]:
    """Yield each section's start, body start, end and path. A heading with no body joins the next."""
    levels: list[int] = []
    path: tuple[str, ...] = ()
    start = body = len(text) - len(text.lstrip())
    for heading_start, heading_end, level, title in landmarks(text):
        if level == FENCE:
            continue
        if content := text[body:heading_start].rstrip():
            yield start, body + len(content) - len(content.lstrip()), body + len(content), path
            start = text.index("#", heading_start)
        while levels and levels[-1] >= level:
            levels.pop()
        path = (*path[: len(levels)], title[:_MAX_TITLE])
        levels.append(level)
        body = heading_end
    end = len(text.rstrip())
    if start < end:
        first = _NON_BLANK.search(text, body)
        yield start, first.start() if first else end, end, path


def _cut(text: str, start: int, fresh: int, end: int, length: int) -> int:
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
    if row := _row_at(text, limit, start, end):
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


def _row_at(text: str, position: int, start: int, end: int) -> tuple[int, int] | None:
    """Return the table row that `position` lies in, if it does."""
    line = max(text.rfind("\n", start, position) + 1, start)
    first = _NON_BLANK.search(text, line, position + 1)
    if not first or first[0] != "|":
        return None
    if line == start and text[max(line - 40, 0) : line].rpartition("\n")[2].strip():
        return None
    line_end = text.find("\n", position, end)
    return first.start(), end if line_end < 0 else line_end


@cache
def _token_splitter(size: int) -> Callable[[str], list[str]]:
    # The library carries its vocabulary, so nothing is downloaded.
    from semantic_text_splitter import TextSplitter

    return TextSplitter.from_tiktoken_model("gpt-4", size).chunks
