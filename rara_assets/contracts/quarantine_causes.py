"""The short, fixed phrases by which quarantine entries are grouped."""

import re

NOT_GIVEN = "source would not give it"

# The first pattern that a reason matches gives its cause.
_CAUSES = {
    "crashes its parser": r"crashed its parser|parser failed",
    "too slow to parse": r"seconds to parse",
    "too large": r"larger than|past the limit|too much memory|too long|folders deep",
    "encrypted": r"encrypted",
    "no text": r"has no text",
    "unknown charset": r"charset",
    "unsupported format": r"not supported|uuencoded|LFS pointer",
    "wrong extension": r"under another name|binary data|no mail headers",
    "damaged": r"damaged|not (a )?valid|no whole gzip|checksum",
}


def cause_of(reason: str, default: str = "cannot be parsed") -> str:
    """Tell the cause from a reason, which must not hold a document's name."""
    return next((cause for cause, words in _CAUSES.items() if re.search(words, reason)), default)
