"""Where the cells of an HTML table lie once their spans are counted."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from rara_assets.datasets.normalize._tables import Budget, Cell

_LEADING_NUMBER = re.compile(r"\s*(\d{1,9})")
# Browsers stop at the same width.
_MAX_COLSPAN = 1000


def read_rows(table: LexborNode, budget: Budget) -> tuple[str, list[list[Cell]], int]:
    """The caption, the rows that hold text, and how many of the first are marked as headers."""
    caption = ""
    rows: list[list[Cell]] = []
    headers = 0
    for section in table.iter():
        if section.tag == "caption":
            caption += section.text()
            continue
        for cells, all_headers in _section_rows(section, budget):
            if len(rows) == headers and (all_headers or section.tag == "thead"):
                headers += 1
            rows.append(cells)
    return caption, rows, headers


def _section_rows(section: LexborNode, budget: Budget) -> Iterator[tuple[list[Cell], bool]]:
    # By first column: the cells that reach down from above, and the last row of each.
    hanging: dict[int, tuple[Cell, int]] = {}
    for number, row in enumerate(section.iter()):
        cells: list[Cell] = []
        above = hanging
        if hanging:
            hanging = {start: entry for start, entry in hanging.items() if entry[1] > number}
            for cell, _ in above.values():
                budget.add_copies(1, cell[2])
        else:
            hanging = {}
        column = 0
        all_headers = True
        for node in row.iter():
            while column in above:
                column = above[column][0][1]
            attributes = node.attrs
            start = column
            span = attributes.get("colspan")
            column += min(_span(span), _MAX_COLSPAN) or 1 if span else 1
            text = node.text()
            if text.strip("\x01\x02 \n\t\xa0\u200b"):
                cells.append((start, column, text))
                all_headers = all_headers and node.tag == "th"
            else:
                text = ""
            if (span := attributes.get("rowspan")) and (height := _span(span) or 10**9) > 1:
                hanging[start] = ((start, column, text), number + height - 1)
        if cells:
            yield _with_hanging(cells, above) if above else cells, all_headers


def _with_hanging(cells: list[Cell], above: dict[int, tuple[Cell, int]]) -> list[Cell]:
    """Repeat what reaches down into a row, so that the row can be read alone."""
    merged = sorted([*cells, *(cell for cell, _ in above.values() if cell[2])])
    # In a faulty table spans overlap; each cell then ends where the next begins.
    ends = [cell[0] for cell in merged[1:]] + [merged[-1][1]]
    return [(start, min(end, limit), text) for (start, end, text), limit in zip(merged, ends, strict=True)]


def _span(value: str) -> int:
    if len(value) < 5 and value.isdecimal():
        return int(value)
    return int(match[1]) if (match := _LEADING_NUMBER.match(value)) else 1
