"""Rich Text Format. The library shows hidden and deleted text, so that is taken out first."""

import re

from rara_assets.contracts.errors import BadObjectError
from rara_assets.datasets.normalize.html import html_to_markdown
from rara_assets.datasets.normalize.office import UNREAD_OBJECTS, checked
from rara_assets.datasets.normalize.office_blocks import document_html
from rara_assets.datasets.normalize.reader import MAX_HTML_DEPTH, Draft, Options, check_limit

_NEEDS_EDITS = re.compile(rb"\\(?:v|deleted|super|annotation)(?![a-z])")
_TOKEN = re.compile(rb"\\([a-zA-Z]+)(-?\d{1,10})? ?|\\'..|\\.|[{}]|[^\\{}]+", re.S)
_CHARACTERS = frozenset(b"u tab line emdash endash bullet lquote rquote ldblquote rdblquote".split())
# The text in these groups is names and settings, which no formatting hides.
_SETTINGS = (b"fonttbl", b"colortbl", b"stylesheet", b"listtable", b"listoverridetable", b"info")


def read_rtf(content: bytes, options: Options) -> Draft:
    content = content.lstrip(b"\xef\xbb\xbf \r\n")
    if not content.startswith(b"{\\rtf"):
        raise BadObjectError("it is not in the RTF format. Correct its extension, or save it again.")
    shown = _as_shown(content, options) if _NEEDS_EDITS.search(content) else content
    warnings = [] if content.rstrip(b"\0 \r\n\t").endswith(b"}") else ["The file is cut short."]
    warnings += [UNREAD_OBJECTS] * (b"{\\object" in content)
    draft = html_to_markdown(document_html(shown, "rtf"))
    return checked(draft, warnings, may_be_empty=len(shown) < len(content))


def _as_shown(content: bytes, options: Options) -> bytes:
    """Drop deleted and hidden text, show comments if asked to, and put `^` before raised numbers."""
    unseen = {b"deleted"} if options.hidden_content else {b"deleted", b"v"}
    pieces: list[bytes] = []
    position, was_raised = 0, False
    groups: list[frozenset[bytes]] = [frozenset()]  # for each open group, the switches that are on
    while token := _TOKEN.match(content, position):
        piece, word, on, position = token[0], token[1], groups[-1], token.end()
        if piece == b"{":
            groups.append(on)
            check_limit(len(groups), MAX_HTML_DEPTH, "groups inside one another")
        elif piece == b"}":
            if b"comment" in on and b"comment" not in groups[-2]:
                piece = b"{] }}"
            del groups[max(len(groups) - 1, 1) :]
        elif word == b"bin":
            position += max(int(token[2] or 0), 0)
            continue
        elif word in (b"v", b"deleted", b"super"):
            groups[-1] = on - {word} if token[2] == b"0" else on | {word}
        elif word == b"annotation" and options.review_comments and len(groups) > 1 and pieces[-1] == b"\\*":
            groups[-1] = on | {b"gone" if on & unseen else b"comment"}
            pieces[-1], piece = b"", b"" if on & unseen else b"{ [Comment: }"
        elif word in _SETTINGS:
            groups[-1] = on | {b"settings"}
        elif word == b"footnote" and on & unseen:
            groups[-1] = on | {b"gone"}
        elif word in (b"plain", b"nosupersub", b"sub"):
            groups[-1] = on - ({b"v", b"deleted", b"super"} if word == b"plain" else {b"super"})
        elif (not word or word in _CHARACTERS) and piece != b"\\*" and b"settings" not in on:
            if on & unseen or b"gone" in on:
                piece = b"{}"
            elif piece.strip(b"\r\n"):
                if b"super" in on and not was_raised and re.match(rb"[\r\n]*-?\d", piece):
                    piece = b"{^}" + piece
                was_raised = b"super" in on
        pieces.append(piece)
    return b"".join(pieces)
