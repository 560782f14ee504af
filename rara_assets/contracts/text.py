"""Text that comes from outside."""

import io

from rara_assets.contracts.errors import BadObjectError

# The start of a cell that a spreadsheet would take for a formula.
FORMULA = "^(\\s*[=+\\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n])"


def decode_text(content: bytes) -> str:
    """A text file as someone saved it, with LF line ends."""
    import chardet

    encoding = chardet.detect(content)["encoding"]
    if encoding is None:
        raise BadObjectError("It is not a text file. Save it as text or CSV.")
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        raise BadObjectError(f"Byte {error.start} is not {encoding} text. Save the file as UTF-8.") from None
    return io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)


def printable(text: str) -> str:
    """Without the characters that PostgreSQL would refuse or a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in text)
