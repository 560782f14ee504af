"""What every format reader shares: formats, options, limits and decoding."""

from typing import NamedTuple

from rara_assets.contracts import text as decoding
from rara_assets.contracts.errors import BadObjectError


class Options(NamedTuple):
    charset: str | None
    filing: bool
    hidden_content: bool = False
    review_comments: bool = False


class Draft(NamedTuple):
    """Markdown whose line ends and Unicode form are not canonical yet."""

    text: str
    charset: str | None = None
    title: str | None = None


MAX_BYTES = 256 * 2**20
MAX_TEXT_CHARACTERS = 256 * 2**20
MAX_UNPACKED_BYTES = 512 * 2**20
MAX_ARCHIVE_MEMBERS = 20_000
MAX_PDF_PAGES = 20_000
MAX_HTML_TAGS = 10_000_000
MAX_HTML_DEPTH = 10_000
MAX_COMBINING_MARKS = 500
MAX_NESTING = 50
MAX_MAIL_PARTS = 20_000
MAX_MAIL_HEADER_CHARACTERS = 100_000
MAX_TABLE_CELLS = 20_000_000
MAX_SHEET_AREA = 100_000_000
MAX_SPAN_COPIES = 500_000
MAX_SPAN_CHARACTERS = 20_000_000


def check_limit(found: int, limit: int, what: str) -> None:
    if found > limit:
        raise BadObjectError(
            f"it is past the limit of {limit:,} {what}. "
            "Split it into smaller or simpler documents, or exclude it from the source."
        )


_EXTENSIONS = {
    "html": "html htm xhtml shtml",
    "pdf": "pdf",
    "docx": "docx docm dotx",
    "pptx": "pptx pptm ppsx potx",
    "xlsx": "xlsx xlsm xltx",
    "csv": "csv tsv",
    "eml": "eml",
    "markdown": "md markdown mdown mkd mdx rmd qmd",
    "text": """txt text log rst adoc asciidoc org tex bib srt vtt diff patch
        json jsonl ndjson json5 yaml yml toml ini cfg conf properties xml xsd xsl lock in
        py pyi pyx js mjs cjs jsx ts mts tsx vue svelte css scss sass less java kt kts scala groovy gradle
        c h cc cpp cxx hpp hh cu cs fs vb go rs swift m mm rb php pl pm lua r jl dart ex exs erl hs ml clj
        lisp el zig nim asm f90 sol sh bash zsh fish ps1 bat cmd sql graphql proto thrift tf hcl nix
        cmake mk bzl dockerfile j2 jinja tmpl po pem crt cer csr pub asc""",
}
_BY_EXTENSION = {extension: name for name, listed in _EXTENSIONS.items() for extension in listed.split()}
_OFFICE = "application/vnd.openxmlformats-officedocument."
_BY_MEDIA_TYPE = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "application/pdf": "pdf",
    _OFFICE + "wordprocessingml.document": "docx",
    _OFFICE + "presentationml.presentation": "pptx",
    _OFFICE + "spreadsheetml.sheet": "xlsx",
    "text/csv": "csv",
    "text/tab-separated-values": "csv",
    "message/rfc822": "eml",
    "text/markdown": "markdown",
    "text/x-markdown": "markdown",
}
_TEXT_MEDIA_TYPES = ("application/json", "application/xml", "application/yaml", "application/javascript")
# Uploaders put these on anything, so the name knows better.
_VAGUE_MEDIA_TYPES = ("", "application/octet-stream", "binary/octet-stream")
_TEXT_STEMS = ("license", "licence", "copying", "readme", "dockerfile", "makefile")
_NOT_TEXT = (b"%PDF-", b"PK\x03\x04", b"{\\rtf")
_SURE, _UNSURE = 0.9, 0.03  # chardet's confidence
_SET_CHARSET = "Set the source's charset, or save the file as UTF-8."


def format_of(media_type: str | None, name: str) -> str | None:
    """One of html, pdf, docx, pptx, xlsx, csv, eml, markdown and text, or None if unsupported."""
    media_type = media_type.partition(";")[0].strip().lower() if media_type else ""
    if found := _BY_MEDIA_TYPE.get(media_type):
        return found
    stem, _, extension = name.rpartition("/")[2].lower().rpartition(".")
    if stem and (found := _BY_EXTENSION.get(extension)):
        return found
    if extension == "rtf" or media_type == "text/rtf":
        return None
    if media_type.startswith("text/") or media_type in _TEXT_MEDIA_TYPES:
        return "text"
    if media_type in _VAGUE_MEDIA_TYPES and (not stem or stem.startswith(_TEXT_STEMS)):
        return "text"
    return None


def decode(content: bytes, charset: str | None) -> tuple[str, str]:
    """Return a document's text and the name of its charset. Refuse a guess that would garble it."""
    if content.startswith(_NOT_TEXT):
        raise BadObjectError(
            "it is a PDF, ZIP, Office or RTF file under another name. Correct its extension."
        )
    try:
        decoded = decoding.decode(content, charset)
    except ValueError as error:
        raise BadObjectError(f"{error}. {_SET_CHARSET} If it is not text, exclude it.") from None
    if decoded.confidence < _SURE:
        stray = (as_utf8 := content.decode(errors="replace")).count("\ufffd")
        if len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) >= 2 * stray > 0:
            raise BadObjectError(f"it is UTF-8 with {stray:,} bytes of another charset. {_SET_CHARSET}")
    if decoded.confidence < _UNSURE and content.decode(decoded.charset) != content.decode(
        "cp1252", "replace"
    ):
        raise BadObjectError(f"it is not UTF-8, and too short to tell its charset. {_SET_CHARSET}")
    return decoded.text, decoded.charset
