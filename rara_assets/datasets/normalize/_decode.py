"""Bytes to text."""

import codecs

from rara_assets.contracts.errors import BadObjectError

_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_NOT_TEXT = (b"%PDF-", b"PK\x03\x04", b"{\\rtf")
_SET_CHARSET = "Set the source's charset, or save the file as UTF-8."


def decode(content: bytes, charset: str | None) -> tuple[str, str]:
    """The text, with LF line ends, and the name of the charset that gave it."""
    if content.startswith(_NOT_TEXT):
        raise BadObjectError(
            "it is a PDF, ZIP, Office or RTF file under another name. Correct its extension."
        )
    # Valid UTF-8 needs no guess, which would cost more than all other work on a small file.
    # UTF-16 and ISO-2022 can pass for it, but hold NUL or ESC.
    if b"\0" not in content and b"\x1b$" not in content:
        try:
            return _tidy(content.decode()), "utf-8"
        except UnicodeDecodeError:
            pass
    if charset is None or content.startswith(_WIDE_MARKS):
        charset = _detect(content)
    try:
        return _tidy(content.decode(charset)), codecs.lookup(charset).name
    except LookupError:
        raise BadObjectError(f"{charset!r} is not a known charset. {_SET_CHARSET}") from None
    except ValueError as error:
        raise BadObjectError(f"it is not valid {charset} ({error}). {_SET_CHARSET}") from None


def _detect(content: bytes) -> str:
    import chardet

    guess = chardet.detect(content, max_bytes=len(content), prefer_superset=True, compat_names=False)
    if guess["encoding"] is None:
        raise BadObjectError("it holds binary data, not text. Correct its extension, or exclude it.")
    return guess["encoding"]


def _tidy(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removeprefix("\ufeff")
