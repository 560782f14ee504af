"""Filings in plain text, and whole EDGAR submissions saved as one file."""

import re

from rara_assets.contracts.errors import BadObjectError
from rara_assets.datasets.normalize._filings import has_cover_page, with_headings
from rara_assets.datasets.normalize._syntax import escape, fenced, heading, verbatim, without_controls

_ENVELOPES = ("<SEC-DOCUMENT>", "<SEC-HEADER>", "<IMS-DOCUMENT>", "<SUBMISSION>", "<DOCUMENT>\n<TYPE>")
_SIGNED = "-----BEGIN PRIVACY-ENHANCED MESSAGE-----"
_OWN_LINE_MARK = re.compile(r"\n *+<(?:PAGE>[ \d]*+\n|S> ++<C>)")
_PAGE = re.compile(r"<PAGE>(?:[ \t]*+\d++[ \t]*+(?![^\n]))?", re.I)
_TABLE_MARK = re.compile(r"</?TABLE>", re.I)
_LAYOUT_MARK = re.compile(r"</?(?:S|C|CAPTION|FN|R)>", re.I)
_LOOSE_DOLLAR = re.compile(r"\$( ++)(?=[\d(.-])")
_LOOSE_CLOSER = re.compile(r"(?<=[\d)])( {1,2})([)%])(?= |$)", re.M)
_BLANK_LINES = re.compile(r"\n\n+")
_TYPE = re.compile(r"<TYPE>([^\n]*)")
_HEADER_TAG = re.compile(r"</?(?:SEC|IMS)-(?:HEADER|DOCUMENT)>")
_HTML = re.compile(r"<(?:html|body|div|font|p)[\s>]", re.I)
_ENCODED = re.compile(r"\s*+(?:<PDF>\s*+)?begin \d{3} ")
# EDGAR derives these from the filing's own XBRL.
_DERIVED_TYPES = ("EX-101", "XML", "JSON")


def is_text_filing(text: str) -> bool:
    if text.startswith((*_ENVELOPES, _SIGNED)) or has_cover_page(text):
        return True
    return "<" in text and _OWN_LINE_MARK.search(text) is not None


def text_filing_to_markdown(text: str) -> str:
    text = without_controls(text)
    if not (text.startswith((*_ENVELOPES, _SIGNED)) and "<DOCUMENT>" in text):
        if _ENCODED.match(text):
            raise BadObjectError("it is a uuencoded attachment. Decode it, or exclude it from the source.")
        return _document_to_markdown(text)
    header, *documents = text.split("<DOCUMENT>")
    header = _HEADER_TAG.sub("", header[max(header.find("<"), 0) :])
    pieces = [fenced(header)] if header.strip() else []
    for document in documents:
        tags, _, body = document.partition("<TEXT>")
        kind = match[1].strip() if (match := _TYPE.search(tags)) else "Document"
        if not kind.startswith(_DERIVED_TYPES) and not _ENCODED.match(body):
            pieces += heading(1, kind), _document_to_markdown(body.partition("</TEXT>")[0])
    return "\n\n".join(filter(None, pieces))


def fixed_width_blocks(text: str) -> list[str]:
    """Escaped paragraphs, and each <TABLE> fenced so that its columns stay under their headers."""
    blocks: list[str] = []
    text = _PAGE.sub("", text.expandtabs())
    marks = ["", *_TABLE_MARK.findall(text)]
    for mark, piece in zip(marks, _TABLE_MARK.split(text), strict=True):
        piece = _LOOSE_CLOSER.sub(r"\2\1", _LOOSE_DOLLAR.sub(r"\1$", piece))
        lines = []
        for line in piece.split("\n"):
            bare = _LAYOUT_MARK.sub(lambda match: " " * len(match[0]), line) if "<" in line else line
            if bare.strip() or bare == line:
                lines.append(bare.rstrip())
        piece = "\n".join(lines).strip("\n")
        if piece and mark.upper() == "<TABLE>":
            blocks.append(fenced(_BLANK_LINES.sub("\n\n", piece)))
        elif piece:
            blocks += map(escape, _BLANK_LINES.split(piece))
    return blocks


def _document_to_markdown(text: str) -> str:
    opening = text[:5000].lstrip()
    if opening.startswith("<") and _HTML.search(opening):
        from rara_assets.datasets.normalize._html import html_to_markdown

        return html_to_markdown(text, filing=True).text
    if opening.startswith(("<XML>", "<?xml")):
        return verbatim(text.strip().removeprefix("<XML>").removesuffix("</XML>"))
    return "\n\n".join(with_headings(fixed_width_blocks(text)))
