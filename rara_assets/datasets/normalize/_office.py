"""Word, PowerPoint and Excel files, by way of HTML so that all tables follow one set of rules."""

import io
import zipfile
from typing import Literal

from office_oxide import Document, OfficeOxideError

from rara_assets.contracts.errors import BadObjectError
from rara_assets.datasets.normalize._html import html_to_markdown
from rara_assets.datasets.normalize._limits import MAX_ARCHIVE_MEMBERS, MAX_UNPACKED_BYTES, check_limit
from rara_assets.datasets.normalize._reader import Draft, Options

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def read_docx(content: bytes, options: Options) -> Draft:
    return _read(content, "docx")


def read_pptx(content: bytes, options: Options) -> Draft:
    return _read(content, "pptx")


def read_xlsx(content: bytes, options: Options) -> Draft:
    return _read(content, "xlsx")


def _read(content: bytes, kind: Literal["docx", "pptx", "xlsx"]) -> Draft:
    if content.startswith(_COMPOUND_FILE):
        raise BadObjectError(
            f"it is encrypted, or in the binary format of Office 2003. Save it as .{kind} without a password."
        )
    try:
        check_limit(content.count(b"PK\x01\x02"), MAX_ARCHIVE_MEMBERS, "archive members")
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        check_limit(unpacked, MAX_UNPACKED_BYTES, "bytes once unpacked")
        with Document.from_bytes(content, kind) as document:
            page = document.to_html()
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OfficeOxideError) as error:
        raise BadObjectError(
            f"it is damaged or not a {kind.upper()} file ({error}). Open it and save it again."
        ) from None
    draft = html_to_markdown(page, sheets=kind == "xlsx")
    if not draft.text:
        raise BadObjectError("it has no text. If it holds scanned images, run OCR on it; or exclude it.")
    return draft
