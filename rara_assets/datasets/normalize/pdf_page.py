"""The text of one PDF page as boxes: spans, the lines that they form, and blocks of lines."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain, pairwise

from liteparse.types import TextItem, WordBox

FIGURE = re.compile(
    r"[-+\u2212\u2013(<>≤≥±~$€£¥₩ ]*+\.?\d[\d,. ]*+(?<!,)[%)*†‡ ]*+(?:\^\S+|\(\w\)|[a-zKMB]{1,2})?$"
)
CAPTION = re.compile(r"(?i:table|tableau|tab\.|figure|fig\.|exhibit|chart|표|그림) ?[A-Z]{0,3}[-.]?\d")
BULLET = re.compile("[•◦▪▫■□●○‣∙·➢►✓]")
# A gap wider than this many font sizes is no space between words.
WIDE_GAP = 0.75

# A glyph that its font does not map to Unicode comes as a control or private-use character.
# liteparse can lose the numerator before a fraction slash.
_UNMAPPED = re.compile(
    "[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffe\uffff\U000f0000-\U0010ffff]|(?<= )(?=\u2044\\d)"
)
_LEADER = re.compile(r"(?: ?[.…]){4,}+")
_BOLD = re.compile(r"(?i:bold|black|heavy|demi)|[-.](?:Bd|B|Medi)(?![a-z])|^(?:CM|SF)\w*BX")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_CURRENCIES = frozenset("$€£¥₩")
_THOUSANDS = re.compile(r"\D*\d{1,3} \d{3}(?!\d)")
_EXPONENT = re.compile(r"[-\u2212]?\d")
# Ligatures, and the private-use codes that Word gives to the bullets and ticks of its symbol fonts.
_SIGNS = {0xFB00: "ff", 0xFB01: "fi", 0xFB02: "fl", 0xFB03: "ffi", 0xFB04: "ffl", 0xF0B7: "•", 0xF020: " "}
_WINGDINGS = _SIGNS | {0xF0A7: "▪", 0xF06E: "■", 0xF0D8: "➢", 0xF0FC: "✓", 0xF0A8: "☐", 0xF0FE: "☑"}


@dataclass(slots=True, eq=False)
class Span:
    """Text on one line, with its box in points from the page's top left corner."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float
    font: str = ""
    upright: bool = True
    # What liteparse takes the text for, such as "heading" or "code".
    kind: str = ""
    # Whether a gap as wide as a tab stands in it.
    tabbed: bool = False

    @property
    def bold(self) -> bool:
        return _is_bold(self.font)

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2


@dataclass(slots=True, eq=False)
class Block:
    """Lines that are read together. `kind` is "text", "heading", "code", "table" or "scan"."""

    kind: str
    lines: list[Span]
    rows: list[list[str]] = field(default_factory=list)
    level: int = 0


def spans_of(item: TextItem, kind: str) -> list[Span]:
    """Split one of liteparse's text items wherever a table's column could end."""
    size = item.font_height or item.height
    box = item.x, item.y, item.x + item.width, item.y + item.height
    whole = Span(item.text, *box, size, item.font_name or "", not 5 < item.rotation < 355, kind)
    spans = [whole]
    backwards = not whole.text.isascii() and _RIGHT_TO_LEFT.search(whole.text)
    if whole.upright and not backwards and len(words := item.words) > 1:
        spans = _split(words, whole)
    for span in spans:
        if not span.text.isascii() or not span.text.isprintable():
            signs = _WINGDINGS if "wingdings" in span.font.lower() else _SIGNS
            span.text = _UNMAPPED.sub("\ufffd", span.text.translate(signs))
        elif "  " not in span.text:
            span.text = span.text.strip()
            continue
        span.text = " ".join(span.text.split())
    return [span for span in spans if span.text]


def _split(words: list[WordBox], whole: Span) -> list[Span]:
    # Each piece is its text's start and end, and its first and last word.
    pieces = []
    start = end = 0
    first = last = words[0]
    right, bottom = first.x + first.width, first.y + first.height
    find, wide, step, space = whole.text.find, WIDE_GAP * whole.size, 0.25 * whole.size, 0.15 * whole.size
    for word in words:
        text, left, base = word.text, word.x, word.y + word.height
        if (at := find(text, end)) < 0:
            return [whole]
        gap = left - right
        if at and (
            gap > wide
            or not -step <= base - bottom <= step
            or (gap > space and not text[:1].isalpha() and _stand_apart(last.text, text))
        ):
            pieces.append((start, end, first, last))
            start, first = at, word
        last, end, right, bottom = word, at + len(text), left + word.width, base
    if not pieces:
        return [whole]
    spans = []
    for begin, stop, one, other in [*pieces, (start, len(whole.text), first, last)]:
        span = _like(
            whole, whole.text[begin:stop], one.x, other.y, other.x + other.width, other.y + other.height
        )
        # An item has the size of its first word, which may be a footnote's number.
        if other.height > 1.25 * words[0].height > 0:
            span.size = min(whole.size * other.height / words[0].height, other.height)
        spans.append(span)
    return spans


def _like(model: Span, text: str, left: float, top: float, right: float, bottom: float) -> Span:
    return Span(text, left, top, right, bottom, model.size, model.font, model.upright, model.kind)


def _stand_apart(one: str, other: str) -> bool:
    return bool(FIGURE.match(one) or _LEADER.search(one) or _LEADER.match(other))


@lru_cache(maxsize=256)
def _is_bold(font: str) -> bool:
    return _BOLD.search(font) is not None


def rows_of(spans: Iterable[Span]) -> list[list[Span]]:
    """Group spans by the line that they stand on, from top to bottom and left to right."""
    rows: list[list[Span]] = []
    widest = None
    for span in sorted(spans, key=lambda span: span.top + span.bottom):
        overlaps = widest and span.top < widest.bottom and widest.upright and span.upright
        if widest and overlaps and _shared_height(widest, span) > 0.5:
            rows[-1].append(span)
            if span.right - span.left > widest.right - widest.left:
                widest = span
        else:
            rows.append([widest := span])
    return [sorted(row, key=lambda span: span.left) if len(row) > 1 else row for row in rows]


def _shared_height(one: Span, other: Span) -> float:
    return (min(one.bottom, other.bottom) - max(one.top, other.top)) / max(min(one.height, other.height), 1)


def joined(row: list[Span]) -> Span:
    """Make one span of those on a line. It takes the font of the longest, and marks superscripts with `^`."""
    if len(row) == 1:
        return row[0]
    main = max(row, key=lambda span: len(span.text))
    backwards = _RIGHT_TO_LEFT.search(main.text)
    text = row[-1 if backwards else 0].text
    for one, other in pairwise(row[::-1] if backwards else row):
        gap = max(other.left - one.right, one.left - other.right)
        if gap < 0.4 * one.size and _is_raised(other, one) and _EXPONENT.match(other.text):
            text += "^"
        elif text not in _CURRENCIES and not -one.size < gap < 0.12 * min(one.size, other.size):
            text += " "
        text += other.text
    line = _like(main, text, row[0].left, main.top, max([span.right for span in row]), main.bottom)
    line.tabbed = any(other.left - one.right > 1.6 * main.size for one, other in pairwise(row))
    if main.bold:
        line.font = next((s.font for s in row if not s.bold and any(map(str.isalpha, s.text))), main.font)
    return line


def _is_raised(span: Span, base: Span) -> bool:
    return (
        span.height < 0.9 * base.height
        and span.bottom < base.bottom - 0.25 * base.height
        and span.top < base.top + 0.15 * base.height
    )


def cells_of(row: list[Span], walls: Iterable[float] = ()) -> list[Span]:
    """Join the spans of a line that no wide gap or wall parts. Dot leaders are left out."""
    groups: list[list[Span]] = []
    for span in row:
        if _LEADER.fullmatch(span.text):
            continue
        if groups and _same_cell(groups[-1], span) and not any(groups[-1][-1].x < x < span.x for x in walls):
            groups[-1].append(span)
        else:
            groups.append([span])
    cells = map(joined, groups)
    return [replace(c, text=_LEADER.sub(" ", c.text).strip()) if ".." in c.text else c for c in cells]


def _same_cell(group: list[Span], span: Span) -> bool:
    last = group[-1]
    gap = (span.left - last.right) / max(last.size, span.size, 1)
    if len(group) == 1 and (last.text in _CURRENCIES or (gap < 3 and BULLET.fullmatch(last.text))):
        return True
    ends = _LEADER.search(last.text) or (len(group) == 1 and FIGURE.match(last.text))
    if gap > 0.2 and ends and (span.text in _CURRENCIES or (FIGURE.match(span.text) and span.text[0] != "(")):
        return gap < 0.45 and bool(_THOUSANDS.match(f"{last.text} {span.text}") or _is_raised(span, last))
    return gap < WIDE_GAP or (span.text in (")", "%", ")%") and gap < 1.5)


def text_of(spans: Iterable[Span]) -> str:
    return "\n".join(joined(row).text for row in rows_of(spans))


def box_of(spans: list[Span]) -> Span:
    """The first span, grown to cover them all."""
    left, top = min([span.left for span in spans]), min([span.top for span in spans])
    right, bottom = max([span.right for span in spans]), max([span.bottom for span in spans])
    return _like(spans[0], spans[0].text, left, top, right, bottom)


def in_reading_order(spans: list[Span]) -> Iterator[list[list[Span]]]:
    """Cut a page at its gutters, and yield the lines of each piece in the order that they are read."""
    waiting = [spans]
    while waiting:
        rows = rows_of(waiting.pop())
        if pieces := _cut(rows):
            waiting += filter(None, reversed(pieces))
        elif rows:
            yield rows


def _cut(rows: list[list[Span]]) -> list[list[Span]]:
    """What stands above, left of, right of and below the longest gutter. Empty if there is none."""
    for start, end, x in sorted(_channels(rows), key=lambda channel: channel[0] - channel[1]):
        sides = [
            [[span for span in row if (span.x < x) == left] for row in rows[start:end]]
            for left in (True, False)
        ]
        long = sorted(sum(map(_is_long, side)) for side in sides)
        filled = min(sum(map(bool, side)) for side in sides)
        level = sum(abs(a[-1].bottom - b[0].bottom) < 1.5 for a, b in zip(*sides, strict=True) if a and b)
        starts = [row[0].text[0] for side in sides for row in side if row]
        flows = sum(not (letter.isupper() or letter.isdigit()) for letter in starts) > len(starts) / 6
        # Labels and entries that stand level with the text beside them, as in a form, are read with it.
        if (long[0] >= max(2, filled / 3) and flows) or (long[1] >= 3 and level < 0.6 * filled):
            left, right = ([span for row in side for span in row] for side in sides)
            if _RIGHT_TO_LEFT.search(max(left, key=lambda span: len(span.text)).text):
                left, right = right, left
            return [list(chain(*rows[:start])), left, right, list(chain(*rows[end:]))]
    return []


def _is_long(row: list[Span]) -> bool:
    return sum([span.right - span.left for span in row]) > 7 * row[0].size if row else False


def _channels(rows: list[list[Span]]) -> list[tuple[int, int, float]]:
    """The upright strips of white that part some line: their first line, the line after, and their middle."""
    found: list[tuple[int, int, float]] = []
    for index, row in enumerate(rows):
        for one, other in pairwise(row):
            width = 0.8 * min(one.size, other.size)
            if other.left - one.right < width or any(
                end > index and one.right < x < other.left for _, end, x in found
            ):
                continue
            strip, ends = (one.right, other.left), []
            for step in (1, -1):
                at = index
                while 0 <= at < len(rows) and (rest := _white(rows[at], *strip))[1] - rest[0] >= width:
                    strip, at = rest, at + step
                ends.append(at)
            if ends[0] - ends[1] > 2 and one.x < (middle := sum(strip) / 2) < other.x:
                found.append((ends[1] + 1, ends[0], middle))
    return found


def _white(row: list[Span], left: float, right: float) -> tuple[float, float]:
    """The part of the stretch from `left` to `right` that a line leaves free."""
    for span in row:
        if span.left < right and span.right > left:
            left, right = (span.right, right) if right - span.right > span.left - left else (left, span.left)
    return left, right
