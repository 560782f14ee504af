"""Bytes of any supported format to one canonical, Markdown-like text."""

from collections.abc import Sequence
from dataclasses import dataclass

from rara_assets.contracts.errors import BadObjectError
from rara_assets.datasets.normalize.formats import format_of, library_versions, reader_of
from rara_assets.datasets.normalize.markdown import canonical, one_line, page_mark, take_page_marks
from rara_assets.datasets.normalize.reader import (
    MAX_BYTES,
    MAX_TEXT_CHARACTERS,
    Draft,
    Options,
    check_limit,
)
from rara_assets.datasets.normalize.screen import holds_key, skip_reason, skip_reason_unread

__all__ = [
    "MAX_BYTES",
    "NORMALIZER_VERSION",
    "Draft",
    "Normalized",
    "format_of",
    "library_versions",
    "normalize",
    "page_mark",
    "skip_reason",
    "skip_reason_unread",
]

# Raise this whenever the same bytes would give other text, or be skipped by other rules.
# Stored artifacts are reused by it.
NORMALIZER_VERSION = "3"


@dataclass(frozen=True, slots=True)
class Normalized:
    text: str
    format: str
    charset: str | None
    title: str | None
    warnings: tuple[str, ...] = ()
    pages: Sequence[tuple[int, int]] = ()  # the offset at which each page or slide begins, and its number


def normalize(
    content: bytes,
    *,
    media_type: str | None,
    name: str,
    charset: str | None = None,
    filing: bool = False,
    hidden_content: bool = False,
    review_comments: bool = False,
    ocr: str | None = None,
) -> Normalized:
    """Convert one document, or raise `BadObjectError`.

    The result depends only on `content`, `format_of(media_type, name)` and the options.
    `charset` is for text that is not Unicode already; `filing` says that the source is EDGAR.
    `hidden_content` and `review_comments` let in what Office files and PDFs do not show on the page.
    `ocr` names the languages in which tesseract reads scanned pages and images.
    """
    format_name = format_of(media_type, name, ocr=bool(ocr))
    try:
        if format_name is None:
            raise BadObjectError(
                f"its format ({media_type or 'no media type'}) is not supported. Save it as HTML, PDF, "
                "DOCX, PPTX, XLSX, CSV, EML, Markdown or plain text, or exclude it from the source."
            )
        check_limit(len(content), MAX_BYTES, "bytes")
        draft = reader_of(format_name)(
            content, Options(charset, filing, hidden_content, review_comments, ocr)
        )
        check_limit(len(draft.text), MAX_TEXT_CHARACTERS, "characters of text")
        text, pages = take_page_marks(canonical(draft.text))
        # These formats pack or encode their text, so `skip_reason` could not see it.
        if format_name not in ("text", "markdown", "csv") and holds_key(text.encode()):
            raise BadObjectError(
                "it holds a private key. Take the key out and replace it, or exclude the file."
            )
        title = one_line(take_page_marks(canonical(draft.title))[0]) if draft.title else None
        return Normalized(text, format_name, draft.charset, title or None, tuple(draft.warnings), pages)
    except BadObjectError as error:
        raise BadObjectError(f"Cannot read {name!r}: {error}") from error
