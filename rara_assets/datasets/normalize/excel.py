"""Excel workbooks: a heading and a table for each sheet, with values as Excel shows them."""

import html
import re
import zipfile
from itertools import groupby

from office_oxide import Document

from rara_assets.datasets.normalize.grids import sheet_to_markdown
from rara_assets.datasets.normalize.markdown import escape, heading, one_line, without_controls
from rara_assets.datasets.normalize.office import checked, office_package
from rara_assets.datasets.normalize.office_hidden import as_shown
from rara_assets.datasets.normalize.reader import MAX_SHEET_AREA, MAX_TABLE_CELLS, Draft, Options, check_limit

_FAR_COLUMN = re.compile(rb" r=[\"']([A-Z]{2,3})\d")
_SHEET_NAME = re.compile(r"""[<:]sheet\s[^<]*?\bname=(["'])([^<]*?)\1""")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])|<br>")
_RUN = re.compile(r"<a:t>([^<]*+)</a:t>|</a:p>|<a:br\b")


def read_xlsx(content: bytes, options: Options) -> Draft:
    with office_package(content, "xlsx") as archive:
        _check_area(archive)
        shown = as_shown(archive, "xlsx", options)
        # The library's HTML stops at 10,000 rows a sheet; its Markdown has them all.
        with Document.from_bytes(shown or content, "xlsx") as document:
            markdown = without_controls(document.to_markdown())
        text_boxes = _text_boxes(archive)
        sheets = _sheet_names(archive)
    blocks = []
    for is_table, lines in groupby(markdown.split("\n"), key=lambda line: line.startswith("| ")):
        if is_table:
            rows = list(lines)
            del rows[1:2]
            blocks.append(sheet_to_markdown(map(_cells, rows)))
            continue
        for line in filter(str.strip, lines):
            # A sheet of notes comes as paragraphs, and one of them may look like a sheet's heading.
            if line.startswith("## ") and one_line(_unescape(line[3:])) in sheets:
                blocks.append(heading(2, _unescape(line[3:])))
            else:
                text = _unescape(line.removeprefix("> ").replace("**", ""))
                blocks.append(escape(text_boxes.get("".join(text.split()), text)))
    return checked(Draft("\n\n".join(filter(None, blocks))), may_be_empty=shown is not None)


def _check_area(archive: zipfile.ZipFile) -> None:
    """The library fills every row out to the sheet's last column, however few cells there are."""
    area = cells = 0
    for name in archive.namelist():
        if "worksheets/" in name and name.endswith(".xml"):
            sheet = archive.read(name)
            last = max(
                set(_FAR_COLUMN.findall(sheet)), key=lambda column: (len(column), column), default=b"Z"
            )
            width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
            area += width * sheet.count(b"row ")
            cells += sheet.count(b"c r=")
            check_limit(cells, MAX_TABLE_CELLS, "table cells")
            check_limit(area, MAX_SHEET_AREA, "cells in the sheets' used ranges")


def _sheet_names(archive: zipfile.ZipFile) -> set[str]:
    parts = (archive.read(name) for name in archive.namelist() if "workbook" in name.lower())
    found = (match[2] for part in parts for match in _SHEET_NAME.finditer(part.decode(errors="replace")))
    return {one_line(html.unescape(name)) for name in found}


def _text_boxes(archive: zipfile.ZipFile) -> dict[str, str]:
    """The library runs a text box's paragraphs together. These are them, by their text less spaces."""
    boxes = {}
    for name in archive.namelist():
        if "drawings/" in name and name.endswith(".xml"):
            for box in archive.read(name).decode(errors="replace").split("</xdr:txBody>"):
                runs = [html.unescape(run) for run in _RUN.findall(box)]
                paragraphs = "".join(run or "\n" for run in runs).split("\n")
                boxes["".join("".join(runs).split())] = "\n\n".join(filter(None, map(one_line, paragraphs)))
    return boxes


def _cells(row: str) -> list[str]:
    # A bar in a cell has a backslash before it, never a space.
    cells = row[2:].rstrip(" |").split(" | ") if "\\" not in row else row[2:-2].split(" | ")
    return [_unescape(cell) for cell in cells] if "\\" in row or "<" in row else cells


def _unescape(text: str) -> str:
    return _ESCAPED.sub(lambda match: match[1] or " ", text)
