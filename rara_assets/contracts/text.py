"""Text that comes from outside."""

import io
from contextlib import suppress

from rara_assets.contracts.errors import BadObjectError

# The start of a cell that a spreadsheet would take for a formula.
FORMULA = "^(\\s*[=+\\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n])"


def decode_text(content: bytes) -> str:
    """A text file as someone saved it, with LF line ends."""
    return io.IncrementalNewlineDecoder(None, translate=True).decode(_decoded(content), final=True)


def _decoded(content: bytes) -> str:
    # A guess sees only the start, and may take ASCII for a rare encoding. NUL and ESC tell of UTF-16 and JIS.
    if b"\0" not in content and b"\x1b" not in content:
        with suppress(UnicodeDecodeError):
            return content.decode("utf-8-sig")

    import chardet

    encoding = chardet.detect(content)["encoding"]
    if encoding is None:
        raise BadObjectError("It is not a text file. Save it as text or CSV.")
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        raise BadObjectError(f"Byte {error.start} is not {encoding} text. Save the file as UTF-8.") from None


def printable(text: str) -> str:
    """Without the characters that PostgreSQL would refuse or a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in text)
