"""Delimited text, as one table."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from rara_assets.contracts.errors import BadObjectError
from rara_assets.datasets.normalize._decode import decode
from rara_assets.datasets.normalize._limits import MAX_TABLE_CELLS, check_limit
from rara_assets.datasets.normalize._reader import Draft, Options
from rara_assets.datasets.normalize._syntax import without_controls
from rara_assets.datasets.normalize._tables import sheet_to_markdown

# On a tie the earlier one wins: commas turn up inside values far more often than the others.
_SEPARATORS = "\t;|,"
_EXCEL_HINT = re.compile(r'"?sep=([^\n"])"?\n', re.I)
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
        io.StringIO(text), delimiter=separator, skipinitialspace=separator != " ", strict=strict
    )


def _fit(sample: str, separator: str) -> int:
    """How many rows agree on one width. `csv.Sniffer` fails on title rows and decimal commas."""
    try:
        rows = islice(filter(any, _rows(sample, separator, strict=False)), _SAMPLE_ROWS)
        widths = Counter(len(row) for row in rows if len(row) > 1)
    except csv.Error:
        return -1
    # Commas are assumed when no other separator splits at least two rows.
    agreeing = max(widths.values(), default=0)
    return agreeing if separator == "," or agreeing > 1 or (agreeing and "," not in sample) else -1
