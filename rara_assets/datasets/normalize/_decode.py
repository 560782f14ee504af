"""Bytes to text."""

import codecs
import re

from rara_assets.contracts.errors import BadObjectError

_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_NOT_TEXT = (b"%PDF-", b"PK\x03\x04", b"{\\rtf")
_FOREIGN_WORDS = re.compile(rb"[\x80-\xff](?:[@-~]?[\x80-\xff]){3,}+[@-~]?")
# Hardly a file is in these, yet they win the guess for short Western text.
_UNLIKELY = ("mac-cyrillic", "mac-greek", "mac-iceland", "mac-turkish")
_SURE, _UNSURE = 0.9, 0.04
_SET_CHARSET = "Set the source's charset, or save the file as UTF-8."


def decode(content: bytes, charset: str | None) -> tuple[str, str]:
    """The text, with LF line ends, and the name of the charset that gave it."""
    if content.startswith(_NOT_TEXT):
        raise BadObjectError(
            "it is a PDF, ZIP, Office or RTF file under another name. Correct its extension."
        )
    # Valid UTF-8 needs no guess, which would cost more than all other work on a small file.
    # UTF-16 and ISO-2022 can pass for it, but hold NUL or ESC.
    if b"\0" not in content and (b"\x1b" not in content or b"\x1b$" not in content):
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
    charset, confidence = _guess(content)
    if confidence < _SURE:
        stray = (as_utf8 := content.decode(errors="replace")).count("\ufffd")
        if len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) >= 2 * stray > 0:
            raise BadObjectError(f"it is UTF-8 with {stray:,} bytes of another charset. {_SET_CHARSET}")
        # In a mostly English file, such as code with Korean comments, the English would decide.
        words = b" ".join(_FOREIGN_WORDS.findall(content))
        if words and len(words) < len(content) // 2 and len(words) > stray:
            charset, confidence = _guess(words)
    if confidence < _UNSURE and content.decode(charset, "replace") != content.decode("cp1252", "replace"):
        raise BadObjectError(f"it is not UTF-8, and too short to tell its charset. {_SET_CHARSET}")
    return charset


def _guess(content: bytes) -> tuple[str, float]:
    import chardet

    guess = chardet.detect(
        content, max_bytes=len(content), prefer_superset=True, compat_names=False, exclude_encodings=_UNLIKELY
    )
    if guess["encoding"] is None:
        raise BadObjectError("it holds binary data, not text. Correct its extension, or exclude it.")
    return guess["encoding"], guess["confidence"]


def _tidy(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removeprefix("\ufeff")
