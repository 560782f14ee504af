"""The text layer of a PDF."""

import ctypes
import re
import threading
from contextlib import closing

import pypdfium2 as pdfium  # type: ignore[import-untyped]

from rara_assets.contracts.errors import BadObjectError
from rara_assets.datasets.normalize.filings import has_cover_page, is_heading, with_headings
from rara_assets.datasets.normalize.markdown import escape, heading, one_line, without_controls
from rara_assets.datasets.normalize.reader import (
    MAX_PDF_PAGES,
    MAX_TEXT_CHARACTERS,
    Draft,
    Options,
    check_limit,
)

# PDFium must never be entered by two threads at once.
_PDFIUM = threading.Lock()
# PDFium joins a word that a hyphen breaks at a line's end, and leaves U+FFFE for the hyphen.
_BROKEN_WORD = re.compile(r"\b(\w++)\ufffe(\w++)")
_LINE_BREAK = re.compile(r"(?<=.)\r\n(?=.)")
_COMPOUND = re.compile(r"\b(\w++)-(?=(\w++))")
_LIGATURES = {0xFB00: "ff", 0xFB01: "fi", 0xFB02: "fl", 0xFB03: "ffi", 0xFB04: "ffl"}


def read_pdf(content: bytes, options: Options) -> Draft:
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(content)) as document:
            check_limit(len(document), MAX_PDF_PAGES, "pages")
            pages = _page_texts(document)
            bookmarks = _bookmarks(document)
            comments = _comments(document) if options.review_comments else []
            title = document.get_metadata_value("Title")
    except (pdfium.PdfiumError, UnicodeError) as error:
        if getattr(error, "err_code", None) in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise BadObjectError("the PDF is encrypted. Save a copy without the password.") from None
        raise BadObjectError(f"it is damaged or not a PDF ({error}). Export or download it again.") from None
    if not any(character.isalnum() for page in pages for character in page):
        raise BadObjectError(
            "the PDF has no text layer; it is probably a scan. Run OCR on it, or exclude it."
        )
    pages = _mend_words(pages)
    filing = options.filing or has_cover_page(pages[0])
    blocks = [
        block
        for number, page in enumerate(pages)
        for block in _blocks(page, {} if filing else bookmarks.get(number, {}), filing)
    ]
    return Draft("\n\n".join([*(with_headings(blocks) if filing else blocks), *comments]), None, title)


def _page_texts(document: pdfium.PdfDocument) -> list[str]:
    pages = []
    characters = 0
    for page in document:
        with closing(page), closing(page.get_textpage()) as layer:
            pages.append(without_controls(_join_rows(layer)))
        characters += len(pages[-1])
        check_limit(characters, MAX_TEXT_CHARACTERS, "characters of text")
    return pages


def _comments(document: pdfium.PdfDocument) -> list[str]:
    """A paragraph for each annotation that has text. A pop-up only repeats its parent's."""
    raw, found = pdfium.raw, []
    for number, page in enumerate(document, 1):
        with closing(page):
            for index in range(raw.FPDFPage_GetAnnotCount(page)):
                note = raw.FPDFPage_GetAnnot(page, index)
                size = raw.FPDFAnnot_GetStringValue(note, b"Contents", None, 0)
                buffer = (ctypes.c_ushort * (size // 2))()
                raw.FPDFAnnot_GetStringValue(note, b"Contents", buffer, size)
                text = one_line(without_controls(bytes(buffer)[:-2].decode("utf-16-le", "replace")))
                if text and raw.FPDFAnnot_GetSubtype(note) not in (raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_LINK):
                    found.append(escape(f"Comment on page {number}: {text}"))
                raw.FPDFPage_CloseAnnot(note)
    return found


def _join_rows(layer: pdfium.PdfTextPage) -> str:
    """The page's text, with a line break dropped where the text goes on to the right in the same row."""
    text: str = layer.get_text_range()
    if len(text) != layer.count_chars():
        return text

    def rejoin(line_break: re.Match[str]) -> str:
        _, bottom, right, top = layer.get_charbox(line_break.start() - 1, loose=True)
        left, next_bottom, _, next_top = layer.get_charbox(line_break.end(), loose=True)
        shared = min(top, next_top) - max(bottom, next_bottom)
        return " " if left >= right - 1 and shared > (top - bottom) / 2 else "\n"

    return _LINE_BREAK.sub(rejoin, text)


def _bookmarks(document: pdfium.PdfDocument) -> dict[int, dict[str, int]]:
    """By page, the heading level of each bookmark's title."""
    levels: dict[int, dict[str, int]] = {}
    for bookmark in document.get_toc(max_depth=6):
        if (target := bookmark.get_dest()) and (title := one_line(bookmark.get_title())):
            levels.setdefault(target.get_index(), {})[title.casefold()] = bookmark.level + 1
    return levels


def _mend_words(pages: list[str]) -> list[str]:
    """A line-end hyphen goes, unless the document spells the word with one elsewhere."""
    if any("\ufffe" in page for page in pages):
        compounds = {pair for page in pages for pair in _COMPOUND.findall(page.lower())}

        def rejoin(word: re.Match[str]) -> str:
            keep = not word[2][0].islower() or (word[1].lower(), word[2].lower()) in compounds
            return f"{word[1]}{'-' * keep}{word[2]}"

        pages = [_BROKEN_WORD.sub(rejoin, page).replace("\ufffe", "-") for page in pages]
    return [page.translate(_LIGATURES) if re.search("[\ufb00-\ufb04]", page) else page for page in pages]


def _blocks(page: str, bookmarks: dict[str, int], filing: bool) -> list[str]:
    blocks: list[str] = []
    lines: list[str] = []
    for line in filter(None, map(one_line, page.split("\n"))):
        level = bookmarks.pop(line.casefold(), 0)
        if level or (filing and is_heading(line)):
            blocks += escape("\n".join(lines)), heading(level, line) if level else escape(line)
            lines = []
        else:
            lines.append(line)
    return list(filter(None, [*blocks, escape("\n".join(lines))]))
