"""What is checked and taken out of a page before its text is read."""

import re
from collections import Counter

from selectolax.lexbor import LexborNode

from rara_assets.datasets.normalize._limits import MAX_HTML_DEPTH, MAX_HTML_TAGS, check_limit

_MARK_ENTITY = re.compile(r"&#(?:0*+[1-5](?!\d)|[xX]0*+[1-5](?![\da-fA-F]));?")
# Valid in XHTML, but in HTML such a tag would swallow the rest of the page.
_SELF_CLOSED = re.compile(r"<(title|script|style|textarea|iframe)\b[^<>]*/>", re.I)
_TAG = re.compile(r"<(/?)([A-Za-z][\w:-]*+)")
# Void elements, and those whose end tag old pages leave out.
_NEVER_DEEP = frozenset(
    """area base br col embed hr img input link meta param source track wbr p li dt dd tr td th tbody
    thead tfoot option a font page c s path""".split()  # noqa: SIM905
)
_UNSEEN_TAGS = frozenset(
    """script style template noscript iframe noembed noframes svg title head datalist rp
    ix:header ix:hidden""".split()  # noqa: SIM905
)
_WINDOW = 32_768


def prepare_source(source: str) -> str:
    """Without the control characters that the converter uses as its own marks."""
    for mark in "\x01\x02\x03\x04\x05":
        source = source.replace(mark, " ")
    source = _MARK_ENTITY.sub(" ", source)
    if "<?xml" in source[:200]:
        source = _SELF_CLOSED.sub("", source[:20_000]) + source[20_000:]
    return source


def check_nesting(source: str) -> None:
    """The parser's time grows with the square of the depth, so depth is checked before it runs."""
    if len(source) < 3 * MAX_HTML_DEPTH:
        return
    tags = unclosed = deepest = 0
    for start in range(0, len(source), _WINDOW):
        found = source.count("<", start, start + _WINDOW)
        tags += found
        unclosed = max(0, unclosed + found - 2 * source.count("</", start, start + _WINDOW))
        deepest = max(deepest, unclosed)
    check_limit(tags, MAX_HTML_TAGS, "HTML tags")
    if deepest < MAX_HTML_DEPTH // 2:
        return
    opened: Counter[str] = Counter()
    depth = 0
    for match in _TAG.finditer(source):
        name = match[2].lower()
        if name in _NEVER_DEEP or (match[1] and not opened[name]):
            continue
        step = -1 if match[1] else 1
        opened[name] += step
        depth += step
        check_limit(depth, MAX_HTML_DEPTH, "HTML elements inside one another")


def remove_hidden(body: LexborNode, source: str) -> None:
    hidden = [node for node in body.traverse() if node.tag in _UNSEEN_TAGS]
    selectors = []
    if "display" in source or "DISPLAY" in source:
        selectors += '[style*="display:none" i]', '[style*="display: none" i]'
    if "hidden" in source:
        selectors.append('[hidden]:not([hidden="until-found"])')
    if selectors:
        hidden += body.css(",".join(selectors))
    for node in hidden:
        # A page may hide its body until a script has run.
        if node.tag != "body":
            node.decompose(recursive=False)
