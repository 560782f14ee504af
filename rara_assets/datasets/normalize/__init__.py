"""Bytes of any supported format to one canonical, Markdown-like text."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from rara_assets.contracts.errors import BadObjectError
from rara_assets.datasets.normalize.markdown import canonical, one_line
from rara_assets.datasets.normalize.reader import (
    MAX_BYTES,
    MAX_TEXT_CHARACTERS,
    Draft,
    Options,
    check_limit,
    format_of,
)
from rara_assets.datasets.normalize.screen import holds_key, skip_reason, skip_reason_unread

__all__ = [
    "MAX_BYTES",
    "NORMALIZER_VERSION",
    "Normalized",
    "format_of",
    "library_versions",
    "normalize",
    "skip_reason",
    "skip_reason_unread",
]

# Raise this whenever the same bytes would give other text, or be skipped by other rules.
# Stored artifacts are reused by it.
NORMALIZER_VERSION = "2"

_MODULES = {
    **dict.fromkeys(("text", "markdown", "csv"), "plain_text"),
    **dict.fromkeys(("docx", "pptx"), "office"),
    "xlsx": "excel",
    "eml": "mail",
}
_LIBRARIES = ("chardet", "office-oxide", "pypdfium2", "selectolax", "semantic-text-splitter")


@dataclass(frozen=True, slots=True)
class Normalized:
    text: str
    format: str
    charset: str | None
    title: str | None


def normalize(
    content: bytes,
    *,
    media_type: str | None,
    name: str,
    charset: str | None = None,
    filing: bool = False,
    hidden_content: bool = False,
    review_comments: bool = False,
) -> Normalized:
    """Convert one document, or raise `BadObjectError`.

    The result depends only on `content`, `format_of(media_type, name)` and the options.
    `charset` is for text that is not Unicode already; `filing` says that the source is EDGAR.
    `hidden_content` and `review_comments` let in what Office files and PDFs do not show on the page.
    """
    format_name = format_of(media_type, name)
    try:
        if format_name is None:
            raise BadObjectError(
                f"its format ({media_type or 'no media type'}) is not supported. Save it as HTML, PDF, "
                "DOCX, PPTX, XLSX, CSV, EML, Markdown or plain text, or exclude it from the source."
            )
        check_limit(len(content), MAX_BYTES, "bytes")
        draft = _reader_of(format_name)(content, Options(charset, filing, hidden_content, review_comments))
        check_limit(len(draft.text), MAX_TEXT_CHARACTERS, "characters of text")
        # These formats pack or encode their text, so `skip_reason` could not see it.
        if format_name not in ("text", "markdown", "csv") and holds_key(draft.text.encode(errors="replace")):
            raise BadObjectError(
                "it holds a private key. Take the key out and replace it, or exclude the file."
            )
        title = one_line(canonical(draft.title)) if draft.title else None
        return Normalized(canonical(draft.text), format_name, draft.charset, title or None)
    except BadObjectError as error:
        raise BadObjectError(f"Cannot read {name!r}: {error}") from error


def library_versions() -> dict[str, str]:
    """Return what the normalized text and its chunks depend on besides our own code."""
    from importlib.metadata import version

    return {name: version(name) for name in _LIBRARIES} | {"unicode": unicodedata.unidata_version}


@cache
def _reader_of(format_name: str) -> Callable[[bytes, Options], Draft]:
    reader: Callable[[bytes, Options], Draft] = getattr(
        import_module(f"{__name__}.{_MODULES.get(format_name, format_name)}"), f"read_{format_name}"
    )
    return reader
