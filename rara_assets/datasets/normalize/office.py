"""Word and PowerPoint files, by way of HTML so that all tables follow one set of rules."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Literal

from office_oxide import Document, OfficeOxideError

from rara_assets.contracts.errors import BadObjectError
from rara_assets.datasets.normalize.html import html_to_markdown
from rara_assets.datasets.normalize.office_hidden import as_shown
from rara_assets.datasets.normalize.reader import (
    MAX_ARCHIVE_MEMBERS,
    MAX_UNPACKED_BYTES,
    Draft,
    Options,
    check_limit,
)

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
# The library leaves these in its output, and raises nothing, when it stops early.
_CUT_SHORT = ("\u2014 document truncated]", "[output truncated: the document's text exceeds")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OfficeOxideError)


def _read(kind: Literal["docx", "pptx"], content: bytes, options: Options) -> Draft:
    with office_package(content, kind) as archive:
        shown = as_shown(archive, kind, options)
        with Document.from_bytes(shown or content, kind) as document:
            page = document.to_html()
    return checked(html_to_markdown(page), may_be_empty=shown is not None)


read_docx, read_pptx = partial(_read, "docx"), partial(_read, "pptx")


@contextmanager
def office_package(content: bytes, kind: str) -> Iterator[zipfile.ZipFile]:
    """Return the file as an archive within the limits. Damage met inside the block is a `BadObjectError`."""
    if content.startswith(_COMPOUND_FILE):
        raise BadObjectError(
            f"it is encrypted, or in the binary format of Office 2003. Save it as .{kind} without a password."
        )
    check_limit(content.count(b"PK\x01\x02"), MAX_ARCHIVE_MEMBERS, "archive members")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            check_limit(unpacked, MAX_UNPACKED_BYTES, "bytes once unpacked")
            # The parser passes over a damaged part, and the sizes above are only what the file claims.
            if damaged := archive.testzip():
                raise zipfile.BadZipFile(f"{damaged} fails its checksum")
            yield archive
    except _DAMAGE as error:
        raise BadObjectError(
            f"it is damaged or not in the {kind.upper()} format ({error}). Open it and save it again."
        ) from None


def checked(draft: Draft, *, may_be_empty: bool) -> Draft:
    """Refuse a text that is cut short, or that is empty though nothing was left out of it."""
    if not (draft.text or may_be_empty):
        raise BadObjectError("it has no text. If it holds scanned images, run OCR on it; or exclude it.")
    if any(notice in draft.text for notice in _CUT_SHORT):
        raise BadObjectError("it is too long or too deeply nested to read whole. Split it, or exclude it.")
    return draft
