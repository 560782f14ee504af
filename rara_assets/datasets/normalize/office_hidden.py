"""Takes hidden content and review comments out of an Office file, before the library reads it."""

import io
import posixpath
import re
import zipfile
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import unquote

from rara_assets.datasets.normalize.reader import Options

Element = Any  # lxml has no type annotations

_TRUE = ("1", "true")
# A part that matches none of these hides nothing, and is not parsed.
_HIDES_IN_A_SHEET = re.compile(rb"""h(?:idden\s*=\s*["'][1t]|t=["']0[.0]*["']|=["']0[.0]*["'])""")
_HIDES_A_SHAPE = re.compile(rb"""hidden\s*=\s*["'][1t]""")
_HIDES_A_SLIDE = re.compile(rb"""show\s*=\s*["'][0f]""")
_CELL = re.compile(r"\$?([A-Z]+)\$?(\d+)")


def as_shown(archive: zipfile.ZipFile, kind: str, options: Options) -> bytes | None:
    """Return the file with only what the options let in, or None if it needs no change."""
    package = _Package(archive)
    if not options.review_comments:
        for name in package.named("comment"):
            del package.edit(name)[:]
    if options.hidden_content:
        for name in package.named("word/") if kind == "docx" else ():
            if b"vanish" in archive.read(name):  # the library leaves out Word's hidden text by itself
                _remove(package.edit(name).iter("{*}vanish"))
    else:
        {"docx": _hide_in_text, "pptx": _hide_in_slides, "xlsx": _hide_in_sheets}[kind](package)
    return package.saved()


class _Package:
    """The parts of an Office file, with the edits made to them so far."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.read = archive.read
        self.hidden: set[str] = set()  # parts to drop, with all that only they lead to
        self._names = {name.lower(): name for name in archive.namelist()}
        self._edited: dict[str, Element] = {}

    def named(self, piece: str) -> list[str]:
        return [name for lower, name in self._names.items() if piece in lower and lower.endswith(".xml")]

    def edit(self, name: str) -> Element:
        if name not in self._edited:
            self._edited[name] = self.parse(name)
        return self._edited[name]

    def parse(self, name: str) -> Element:
        from lxml import etree  # type: ignore[import-untyped]

        try:
            return etree.fromstring(self.read(name), etree.XMLParser(resolve_entities=False, huge_tree=True))
        except etree.XMLSyntaxError as error:
            raise ValueError(f"{name}: {error.msg}") from None

    def links(self, name: str) -> dict[str, str]:
        """The parts that this one refers to, by the id of the reference. The package's own name is ""."""
        folder, file = posixpath.split(name)
        listed = self._names.get(posixpath.join(folder, "_rels", f"{file}.rels").lower())
        found = {}
        for link in self.parse(listed).iter("{*}Relationship") if listed else ():
            path = posixpath.normpath(posixpath.join("/", folder, unquote(link.get("Target", ""))))
            if target := self._names.get(path.lstrip("/").lower()):
                found[link.get("Id")] = target
        return found

    def saved(self) -> bytes | None:
        if not (self._edited or self.hidden):
            return None
        from lxml import etree

        dropped = self._reached(self.hidden, set()) - self._reached({""}, self.hidden) if self.hidden else ()
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as target:
            for name in self._names.values():
                if name not in dropped:
                    root = self._edited.get(name)
                    target.writestr(
                        name, self.read(name) if root is None else etree.tostring(root, encoding="utf-8")
                    )
        return buffer.getvalue()

    def _reached(self, starts: set[str], barred: set[str]) -> set[str]:
        reached, waiting = set(starts), list(starts)
        while waiting:
            new = set(self.links(waiting.pop()).values()) - reached - barred
            reached |= new
            waiting += new
        return reached


def _hide_in_text(package: _Package) -> None:
    """Remove what the library would keep of hidden and deleted text: table rows, shapes and notes."""
    for name in package.named("word/document"):
        text = package.read(name)
        if not any(sign in text for sign in (b"hidden", b":vanish", b":del ")):
            continue
        root = package.edit(name)
        marks = [*root.iterfind(".//{*}trPr/{*}del"), *root.iterfind(".//{*}trPr/{*}hidden")]
        marks += root.iterfind(".//{*}r/{*}rPr/{*}vanish")
        gone = [
            mark.getparent().getparent() for mark in marks if _attribute(mark, "val") in ("", "on", *_TRUE)
        ]
        gone += [mark.getparent() for mark in root.iter("{*}docPr") if mark.get("hidden") in _TRUE]
        gone += root.iterfind(".//{*}p/{*}del")
        for kind in ("footnote", "endnote", "comment"):
            ids = {_attribute(mark, "id") for each in gone for mark in each.iter(f"{{*}}{kind}Reference")}
            for part in package.named(f"word/{kind}s.") if ids else ():
                _remove(note for note in package.edit(part) if _attribute(note, "id") in ids)
        _remove(gone)


def _hide_in_slides(package: _Package) -> None:
    for name in package.named("slides/"):
        if _HIDES_A_SLIDE.search(package.read(name)) and package.parse(name).get("show") in ("0", "false"):
            package.hidden.add(name)
    for name in package.named("presentation.") if package.hidden else ():
        links = package.links(name)
        slides = package.edit(name).iter("{*}sldId")
        _remove(slide for slide in slides if links.get(_attribute(slide, "id")) in package.hidden)
    _hide_shapes(package, package.named("slides/") + package.named("drawings/"))


def _hide_in_sheets(package: _Package) -> None:
    for name in package.named("workbook"):
        if b"idden" in package.read(name):
            sheets = package.edit(name).iter("{*}sheet")
            hidden = [sheet for sheet in sheets if sheet.get("state", "visible") != "visible"]
            links = package.links(name)
            package.hidden |= {links[link] for sheet in hidden if (link := _attribute(sheet, "id")) in links}
            _remove(hidden)
    blank_styles = _blank_styles(package)
    for name in package.named("worksheets/"):
        if name not in package.hidden and (blank_styles or _HIDES_IN_A_SHEET.search(package.read(name))):
            is_hidden = _empty_hidden_cells(package.edit(name), blank_styles)
            for part in set(package.links(name).values()).intersection(package.named("comment")):
                notes = package.edit(part).iter("{*}comment", "{*}threadedComment")
                _remove(note for note in notes if is_hidden(*_place(note.get("ref", ""))))
    _hide_shapes(package, package.named("drawings/"))


def _blank_styles(package: _Package) -> set[str]:
    """Return the cell styles whose number format is `;;;`, which is Excel's way to hide one cell."""
    for name in package.named("styles."):
        if b";;;" in package.read(name):
            root = package.parse(name)
            blank = {each.get("numFmtId") for each in root.iterfind(".//{*}numFmt[@formatCode=';;;']")}
            styles = enumerate(root.iterfind("{*}cellXfs/{*}xf"))
            return {str(number) for number, style in styles if style.get("numFmtId") in blank}
    return set()


def _empty_hidden_cells(sheet: Element, blank_styles: set[str]) -> Callable[[int, int], bool]:
    """Empty them, and return a test of whether a row or a column is hidden."""
    columns: set[int] = set()
    for span in sheet.iterfind("{*}cols/{*}col"):
        if span.get("hidden") in _TRUE or float(span.get("width", 1)) == 0:
            columns.update(range(int(span.get("min", 1)), min(int(span.get("max", 1)), 16_384) + 1))
    rows, number = {}, 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        rows[number := int(row.get("r", number + 1))] = row
    hidden = {n for n, row in rows.items() if row.get("hidden") in _TRUE or float(row.get("ht", 1)) == 0}
    # A merged cell keeps its value in its first corner, and shows it as long as any of the rest is shown.
    shown = set()
    for merged in sheet.iterfind("{*}mergeCells/{*}mergeCell"):
        first, _, last = merged.get("ref", "").partition(":")
        (top, left), (bottom, right) = _place(first), _place(last or first)
        has_row = any(each not in hidden for each in range(top, bottom + 1))
        if has_row and any(each not in columns for each in range(left, right + 1)):
            shown.add((top, left))
    for number, row in rows.items():
        column = 0
        for cell in row.iterfind("{*}c") if columns or blank_styles or number in hidden else ():
            column = _place(place)[1] if (place := cell.get("r")) else column + 1
            is_out_of_sight = (number in hidden or column in columns) and (number, column) not in shown
            if is_out_of_sight or cell.get("s") in blank_styles:
                del cell[:]
                cell.attrib.pop("t", None)
    return lambda row, column: row in hidden or column in columns


def _hide_shapes(package: _Package, names: Iterable[str]) -> None:
    for name in names:
        if _HIDES_A_SHAPE.search(package.read(name)):
            marks = package.edit(name).iterfind(".//*/*/{*}cNvPr")
            shapes = [mark.getparent().getparent() for mark in marks if mark.get("hidden") in _TRUE]
            charts = {_attribute(chart, "id") for shape in shapes for chart in shape.iter("{*}chart")}
            package.hidden |= {part for link, part in package.links(name).items() if link in charts}
            _remove(shapes)


def _place(reference: str) -> tuple[int, int]:
    """Return the row and column of a reference such as "B7"."""
    if not (found := _CELL.match(reference.upper())):
        raise ValueError(f"{reference[:20]!r} names no cell")
    column = 0
    for letter in found[1][:4]:
        column = 26 * column + ord(letter) - 64
    return int(found[2]), column


def _attribute(element: Element, name: str) -> str:
    """An attribute in any namespace, since strict and transitional files use different ones."""
    return next((value for key, value in element.items() if key.endswith("}" + name)), "")


def _remove(elements: Iterable[Element]) -> None:
    for element in list(elements):
        if (parent := element.getparent()) is not None:
            parent.remove(element)
