"""Decodes uuencoded lines in bulk: lined up as a matrix, respelled as base64 and decoded in one call."""

import binascii
import re
import string

import numpy as np
import pybase64
import stringzilla

_BASE64 = (string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/").encode()
_TO_BASE64 = b"!" * 32 + _BASE64 + b"A" + b"!" * 159  # a backtick is a blank; "!" is no base64
_WIDEST = 84  # characters for the 63 bytes that a line can announce
_PAST_LINE_END = np.triu(np.ones((_WIDEST, _WIDEST), bool))  # by line length, then column
_BLANK = np.uint8(ord(" "))
_CHARACTERS = (np.arange(64) + 2) // 3 * 4  # by the count of bytes
_SPARE = 2  # some encoders end a line with check characters
_FIRST_LINE = re.compile(rb"[\r\n]*(?:- (?=-)|\.(?=\.))?[!-_]([ -`]{0,8})")


def first_bytes(lines: bytes) -> bytes:
    """Decode the first six bytes, which is enough for a file's signature."""
    found = _FIRST_LINE.match(lines)
    return binascii.a2b_uu(b"&" + found[1].ljust(8)) if found else b""


def decode_lines(lines: bytes) -> bytes:
    """Decode whole lines, with any line ends and with or without trailing blanks. Raises ValueError."""
    padded = b"".join((b"\n", lines, b"\n", b" " * _WIDEST))
    codes = np.frombuffer(padded, np.uint8)
    breaks = (codes < ord(" ")).nonzero()[0]
    if codes[breaks].tobytes().translate(None, b"\r\n"):
        raise ValueError("a line holds a control character")
    starts = breaks[:-1] + 1
    lengths = breaks[1:] - starts - 1  # without the character that gives the count
    filled = lengths >= 0
    starts, lengths = starts[filled], lengths[filled]
    if not len(starts):
        return b""
    firsts = codes[starts]
    counts = (firsts - 32) & 63
    excess = lengths - _CHARACTERS.take(counts)
    if firsts.max() > ord("`"):
        raise ValueError("a line does not open with its length")
    # A line's length gives away an escape even where the filing shows no sign of using it.
    for row in (excess > 0).nonzero()[0].tolist():
        if excess[row] > _SPARE:
            raise ValueError("a line is not as long as it says")
        if padded.startswith(b".." if excess[row] == 1 else b"- -", starts[row]):
            starts[row] += excess[row]
    row_bytes = (int(counts.max()) + 2) // 3 * 3
    if not row_bytes:
        return b""

    width = row_bytes // 3 * 4
    every_offset = np.ndarray(len(padded) - width, f"V{width}", padded, offset=1, strides=(1,))
    rows = every_offset[starts].view(np.uint8).reshape(-1, width)
    short = (lengths < width).nonzero()[0]
    rows[short] = np.where(
        _PAST_LINE_END[:, :width].take(lengths[short], axis=0), _BLANK, rows.take(short, axis=0)
    )
    try:
        decoded = pybase64.b64decode(stringzilla.translate(rows.tobytes(), _TO_BASE64), validate=True)
    except ValueError:
        raise ValueError("a line holds a character that uuencoding does not use") from None

    kept, position = [], 0
    partial = (counts < row_bytes).nonzero()[0]
    for row, count in zip(partial.tolist(), counts[partial].tolist(), strict=True):
        kept.append(decoded[position : row * row_bytes + count])
        position = (row + 1) * row_bytes
    return b"".join([*kept, decoded[position:]])
