"""Reads a submission's bytes a window at a time, and undoes EDGAR's two line escapes."""

import mmap
from collections.abc import Iterator
from datetime import date

import stringzilla

WINDOW_BYTES = 256 * 1024  # small enough to stay in the processor's cache
_RELEASE_BYTES = 16 * 1024 * 1024
# EDGAR stopped doubling leading dots on an unknown day between these two.
_DOTS_DOUBLED_UNTIL, _DOTS_SINGLE_SINCE = date(2024, 3, 1), date(2024, 12, 1)


class Envelope:
    def __init__(self, data: bytes | mmap.mmap, line_end: bytes, *, dashes: bool, released: date) -> None:
        self.data = data
        self._line_end = line_end  # the last byte of one
        self._escapes_dashes = dashes
        self._may_double_dots = released < _DOTS_SINGLE_SINCE
        self._dots_in_doubt = released >= _DOTS_DOUBLED_UNTIL
        self._doubled_spans: dict[tuple[int, int], bool] = {}
        self._touched_bytes = 0
        with memoryview(data) as view:
            # Dropping the pages of a writable map could lose what its owner wrote there.
            self._can_release = view.readonly and hasattr(mmap, "MADV_DONTNEED")

    def find(self, mark: bytes, start: int) -> int:
        for first in range(start, len(self.data), _RELEASE_BYTES):
            with memoryview(self.data)[first : first + _RELEASE_BYTES + len(mark)] as view:
                found: int = stringzilla.find(view, mark)
            self._touch(found if found >= 0 else _RELEASE_BYTES)
            if found >= 0:
                return first + found
        return -1

    def unescaped(self, start: int, end: int) -> Iterator[bytes]:
        """Yield a span's bytes as they were filed, parted at line ends unless a line fills a window."""
        for window, at_line_start in self._windows(start, end):
            kept, position = [], 0
            escapes = (
                [(line, 2) for line in self._lines(window, at_line_start, b"- -")]
                if self._escapes_dashes
                else []
            )
            dotted = self._lines(window, at_line_start, b"..") if self._may_double_dots else []
            if dotted and self._doubles_dots(start, end):
                escapes += [(line, 1) for line in dotted]
            for line, length in sorted(escapes):
                kept.append(window[position:line])
                position = line + length
            yield b"".join([*kept, window[position:]]) if kept else window

    def _doubles_dots(self, start: int, end: int) -> bool:
        """Tell whether leading dots are doubled. One single leading dot shows that they are not."""
        span = (0, len(self.data)) if self._dots_in_doubt else (start, end)
        if span not in self._doubled_spans:
            self._doubled_spans[span] = self._may_double_dots and all(
                window.startswith(b"..", line)
                for window, at_line_start in self._windows(*span)
                for line in self._lines(window, at_line_start, b".")
            )
        return self._doubled_spans[span]

    def _lines(self, window: bytes, at_line_start: bool, opening: bytes) -> list[int]:
        """Return the positions of the lines that begin with `opening`."""
        lines = [0] if at_line_start and window.startswith(opening) else []
        mark, position = self._line_end + opening, 0
        while position := stringzilla.find(window, mark, position) + 1:
            lines.append(position)
        return lines

    def _windows(self, start: int, end: int) -> Iterator[tuple[bytes, bool]]:
        at_line_start = True
        while start < end:
            stop = min(start + WINDOW_BYTES, end)
            if stop < end:
                stop = self.data.rfind(self._line_end, start, stop) + 1 or stop
            window = self.data[start:stop]
            self._touch(len(window))
            yield window, at_line_start
            start, at_line_start = stop, window.endswith(self._line_end)

    def _touch(self, size: int) -> None:
        """Count the bytes read, and release mapped pages now and then, since they count as resident."""
        self._touched_bytes += size
        if self._touched_bytes >= _RELEASE_BYTES and self._can_release and isinstance(self.data, mmap.mmap):
            self.data.madvise(mmap.MADV_DONTNEED)
            self._touched_bytes = 0
