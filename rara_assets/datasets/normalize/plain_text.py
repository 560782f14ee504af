"""Plain text, source code, Markdown and delimited text."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import dropwhile, islice

from rara_assets.contracts.errors import BadObjectError
from rara_assets.datasets.normalize.filings import is_text_filing, text_filing_to_markdown
from rara_assets.datasets.normalize.grids import sheet_to_markdown
from rara_assets.datasets.normalize.markdown import FENCE, fenced, landmarks, verbatim, without_controls
from rara_assets.datasets.normalize.reader import MAX_TABLE_CELLS, Draft, Options, check_limit, decode


def read_text(content: bytes, options: Options) -> Draft:
    text, charset = decode(content, options.charset)
    if options.filing or is_text_filing(text):
        return Draft(text_filing_to_markdown(text, _html_of_filing), charset)
    return Draft(verbatim(text), charset)


_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n((?:#[^\n]*+\n)*+[\w-]++ *+[:=].*?)\n\1 *+(?![^\n])", re.S)
_TITLE = re.compile(r"^title *[:=](.+)", re.M)
_UNDERLINE = re.compile(r"\n(?:==++|--++)[ \t]*+(?![^\n])")
_UNDERLINED = re.compile(
    r"(\A\n?|\n\n) {0,3}(?![-*+] |\d+[.)] |[#>|<\s]|[-=]++\n)([^\n]++)\n(==++|--++)[ \t]*+(?![^\n])"
)


def _html_of_filing(source: str) -> str:
    from rara_assets.datasets.normalize.html import html_to_markdown  # most text needs no HTML parser

    return html_to_markdown(source, filing=True).text


def read_markdown(content: bytes, options: Options) -> Draft:
    text, charset = decode(content, options.charset)
    title = None
    if front := _FRONT_MATTER.match(text):
        text = fenced(front[2], "yaml" if front[1] == "---" else "toml") + text[front.end() :]
        if named := _TITLE.search(front[2]):
            title = named[1].strip(" \"'")
    if _UNDERLINE.search(text):
        text = _with_hash_headings(text)
    title = title or next((name for _, _, level, name in landmarks(text) if level != FENCE), None)
    return Draft(text, charset, title)


def _with_hash_headings(text: str) -> str:
    def rewrite(prose: str) -> str:
        return _UNDERLINED.sub(lambda m: f"{m[1]}{'#' if m[3][0] == '=' else '##'} {m[2].rstrip()}", prose)

    pieces: list[str] = []
    position = 0
    for start, end, _, _ in landmarks(text):
        pieces += rewrite(text[position:start]), text[start:end]
        position = end
    return "".join(pieces) + rewrite(text[position:])


# On a tie the earlier one wins: commas turn up inside values far more often than tabs and semicolons.
_SEPARATORS = "\t;,|"
_EXCEL_HINT = re.compile(r'"?sep=([^\n"])"?\n', re.I)
_LINE = re.compile(r".*\n|.+")
_SAMPLE_ROWS = 200


def read_csv(content: bytes, options: Options) -> Draft:
    text, charset = decode(content, options.charset)
    text = without_controls(text)
    if hint := _EXCEL_HINT.match(text):
        separator, text = hint[1], text[hint.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(text[:200_000], candidate))
    check_limit(text.count(separator) + text.count("\n"), MAX_TABLE_CELLS, "table cells")
    try:
        return Draft(sheet_to_markdown(_rows(text, separator, strict=True)), charset)
    except csv.Error as error:
        raise BadObjectError(
            f"it is not valid CSV with the separator {separator!r} ({error}). "
            "Look for a stray quote, or save it again from a spreadsheet."
        ) from None


def _rows(text: str, separator: str, *, strict: bool) -> Iterator[list[str]]:
    return csv.reader(
        (line[0] for line in _LINE.finditer(text)),
        delimiter=separator,
        skipinitialspace=separator != " ",
        strict=strict,
    )


def _fit(sample: str, separator: str) -> float:
    """The rows that agree on one width, less the others. `csv.Sniffer` fails on titles and decimal commas."""
    try:
        rows = islice(filter(any, _rows(sample, separator, strict=False)), _SAMPLE_ROWS)
        widths = [len(row) for row in rows]
    except csv.Error:
        widths = []
    if not widths and separator == ",":
        return -_SAMPLE_ROWS
    below_titles = list(dropwhile(lambda width: width == 1, widths))
    split = [width for width in widths if width > 1]
    # A file of one column has the odd separator in its values.
    if separator != "," and (2 * len(split) <= len(below_titles) or (len(split) == 1 and len(widths) > 2)):
        return -math.inf
    return 2 * max(Counter(split).values(), default=0) - len(widths)
