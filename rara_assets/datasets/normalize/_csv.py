"""Delimited text, as one table."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import dropwhile, islice

from rara_assets.contracts.errors import BadObjectError
from rara_assets.datasets.normalize._decode import decode
from rara_assets.datasets.normalize._limits import MAX_TABLE_CELLS, check_limit
from rara_assets.datasets.normalize._reader import Draft, Options
from rara_assets.datasets.normalize._syntax import without_controls
from rara_assets.datasets.normalize._tables import sheet_to_markdown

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
