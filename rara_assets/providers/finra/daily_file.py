"""Reads a daily file: as FINRA writes it, or as an editor or a spreadsheet saved it again."""

import csv
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import polars as pl

from rara_assets.contracts.dates import parse_date
from rara_assets.contracts.errors import BadObjectError
from rara_assets.contracts.frames import DECIMAL
from rara_assets.contracts.text import decode_text
from rara_assets.providers.port import UnrelatedFileError

_HEADER = "Date|Symbol|ShortVolume|ShortExemptVolume|TotalVolume|Market"
_COLUMNS = {
    "date": "trade_date",
    "symbol": "symbol",
    "shortvolume": "short_volume",
    "shortexemptvolume": "short_exempt_volume",
    "totalvolume": "total_volume",
    "market": "market",
}
_OPTIONAL = {"short_exempt_volume"}  # files before 2011-02-28 lack it
_VOLUMES = ("short_volume", "short_exempt_volume", "total_volume")
_SEPARATORS = "|,;\t"
_FILLER = f'{_SEPARATORS}" \n\x1a\xa0'  # all that an empty row can hold
_HEADER_LINE = re.compile(
    r'^(?=(.*[|,;\t])?[ "]*date[ "]*([|,;\t]|$))(?=.*\bsymbol\b)(?=.*volume).*$', re.IGNORECASE | re.MULTILINE
)
_HEADER_WITHIN = 8192
_MOST_LINES = 500_000  # a real file has 12,000
_FAULT = "_fault"
_VOLUME = r"^[0-9]{1,14}(\.[0-9]{1,6}0*)?$"
_NO_VOLUME = "is not a plain number with at most six decimals"
_AS_TEXT = "Import FINRA's own file, or have the spreadsheet keep every column as text."


class OddLine(NamedTuple):
    reason: str
    text: str
    symbol: str | None


@dataclass(frozen=True)
class DailyFile:
    body: str  # from the line after the header to the last line that holds anything
    header_line: int
    separator: str
    columns: list[str]

    @classmethod
    def open(cls, content: bytes) -> "DailyFile":
        try:
            text = decode_text(content)
        except BadObjectError as error:
            raise UnrelatedFileError(str(error)) from None
        found = _HEADER_LINE.search(text[:_HEADER_WITHIN])
        if text.lstrip().startswith("<"):
            raise UnrelatedFileError("It is an HTML or XML page, not a FINRA file. Fetch it again.")
        if found is None:
            fault = f"has no header like {_HEADER}" if text.strip() else "is empty"
            raise UnrelatedFileError(f"It {fault}, so it is not a FINRA file. Fetch it again.")
        if text.count("\n") > _MOST_LINES:
            raise BadObjectError(f"It has over {_MOST_LINES:,} lines. Check that it is FINRA's own file.")
        separator = max(_SEPARATORS, key=found[0].count)
        titles = [title.strip() for title in _split(found[0], separator)]
        columns = [_COLUMNS.get(title.lower(), f"_{position}") for position, title in enumerate(titles)]
        required = set(_COLUMNS.values()) - _OPTIONAL
        # A stray title might be the optional column, misspelt.
        strays = [title for title in titles if title.lower() not in _COLUMNS and "exempt" in title.lower()]
        if not required <= set(columns) or len(set(columns)) < len(columns) or strays:
            raise BadObjectError(
                f"Its header is {found[0][:120]!r}, and FINRA's is {_HEADER}. "
                "It may be an exchange's own file."
            )
        end = len(text.rstrip(_FILLER))
        line_end = text.find("\n", end)
        body = text[found.end() + 1 : line_end if line_end >= 0 else None]
        return cls(body, text.count("\n", 0, found.start()) + 1, separator, columns)

    def first_date(self) -> date | None:
        """Return the date that most of its first rows have, or None if there are no rows."""
        spellings: Counter[str] = Counter()
        for line in self.body[:_HEADER_WITHIN].split("\n")[:9]:
            cells = dict(zip(self.columns, _split(line, self.separator), strict=False))
            if sum(bool(cell.strip()) for cell in cells.values()) > 1 and "trade_date" in cells:
                spellings[cells["trade_date"].strip()] += 1
        return _trade_date(spellings.most_common(1)[0][0]) if spellings else None

    def unknown_columns(self) -> list[str]:
        return [f"column {position + 1}" for position, name in enumerate(self.columns) if name[0] == "_"]

    def rows(self) -> tuple[pl.DataFrame, list[OddLine]]:
        """Return the sound rows in FINRA's six columns, and the odd lines. Most lines must be sound."""
        listed, _, last_line = self.body.rpartition("\n")
        stated = self._stated_rows(last_line)
        cells = self._cells(listed)
        if cells.height != stated:
            raise BadObjectError(
                f"Its last line counts {stated} rows, but it has {cells.height}, "
                "so it was cut off or edited. Fetch it again."
            )
        day, spellings = _only_day(cells["trade_date"])
        cells = cells.with_columns(self._volumes(cells))
        unquoted = f"comes after the last column. Put a value that holds {self.separator!r} in quotes"
        checks = [
            ("_beyond", pl.col("_beyond").is_not_null(), unquoted),
            *((name, pl.col(name).is_null(), "is empty") for name in ("trade_date", "symbol", "market")),
            ("trade_date", ~pl.col("trade_date").is_in(spellings), f"is not {day}, like the other rows"),
            ("symbol", pl.col("symbol").str.contains("[^ -~]"), "has a character that no symbol has"),
            *(
                (name, ~pl.col(name).str.contains(_VOLUME).fill_null(name not in self.columns), _NO_VOLUME)
                for name in _VOLUMES
            ),
        ]
        odd: list[OddLine] = []
        if cells.select(pl.any_horizontal(check[1].any() for check in checks)).item():
            first_failed = pl.coalesce(pl.when(check[1]).then(index) for index, check in enumerate(checks))
            cells = cells.with_columns(first_failed.alias(_FAULT))
            lines = listed.split("\n")
            for row in cells.drop_nulls(_FAULT).iter_rows(named=True):
                column, _, fault = checks[row[_FAULT]]
                text = lines[row["line"] - self.header_line - 1]
                odd.append(OddLine(_reason(row["line"], column, row[column], fault), text, row["symbol"]))
            cells = cells.filter(pl.col(_FAULT).is_null())
            # What a spreadsheet has spoiled is not the provider's fault, and can be saved again.
            if len(odd) > cells.height or self.separator != "|":
                raise BadObjectError(f"{odd[0].reason} {_AS_TEXT}")
        typed = cells.select(*_COLUMNS.values()).cast(dict.fromkeys(_VOLUMES, DECIMAL))
        return typed.with_columns(trade_date=pl.lit(day, pl.Date)), odd

    def _stated_rows(self, last_line: str) -> int:
        last_cells = zip(self.columns, _split(last_line, self.separator), strict=False)
        trailer = "|".join(cell for name, cell in last_cells if name in _COLUMNS.values()).strip(_FILLER)
        trailer = trailer or last_line.strip(_FILLER)
        if not re.fullmatch(r"[0-9]{1,9}(\.0+)?", trailer):
            raise BadObjectError(
                f"Its last line is {last_line[:60]!r}, not the number of rows, "
                "so it was cut off or edited. Fetch it again."
            )
        return int(float(trailer))

    def _cells(self, listed: str) -> pl.DataFrame:
        dtypes = dict.fromkeys([*self.columns, "_beyond"], pl.String)
        try:
            cells = pl.read_csv(
                listed.encode() or b"\n",
                has_header=False,
                separator=self.separator,
                schema=dtypes,
                missing_columns="insert",
                extra_columns="ignore",
                truncate_ragged_lines=True,
            )
        except pl.exceptions.PolarsError as error:
            cause = str(error).partition("\n")[0]
            raise BadObjectError(f"Its rows cannot be split: {cause}. {_AS_TEXT}") from None
        cells = cells.with_row_index("line", self.header_line + 1)
        if any(filler in listed for filler in ' "\xa0') or (self.separator != "\t" and "\t" in listed):
            cells = cells.with_columns(pl.col(list(dtypes)).str.strip_chars().replace("", None))
        if cells["trade_date"].null_count():
            cells = cells.filter(pl.any_horizontal(pl.col(list(dtypes)).is_not_null()))
        absent = {name: pl.lit(None, pl.String) for name in _OPTIONAL if name not in self.columns}
        return cells.with_columns(**absent)

    def _volumes(self, cells: pl.DataFrame) -> list[pl.Series]:
        volumes = [cells[name] for name in _VOLUMES]
        has_no_point = "." not in self.body
        if self.separator != "|" or has_no_point:  # a spreadsheet may have written it, in its own locale
            if has_no_point:
                volumes = [each.str.replace(",", ".", literal=True) for each in volumes]
            decimals = pl.concat(volumes).str.extract(r"\.([0-9]+)$").drop_nulls().str.len_bytes()
            if len(decimals) and (decimals == 3).all():
                for each in volumes:
                    if (found := each.str.contains(r"\.[0-9]{3}$").arg_true()).len():
                        fault = "could have decimals or a thousands separator"
                        reason = _reason(cells["line"][found[0]], each.name, each[found[0]], fault)
                        raise BadObjectError(f"{reason} {_AS_TEXT}")
        return volumes


def _split(line: str, separator: str) -> list[str]:
    """Split the start of a line into cells. The csv module raises on a very long cell."""
    start = line[:_HEADER_WITHIN].replace("\0", "")
    return next(csv.reader([start], delimiter=separator, skipinitialspace=True), [])


def _reason(line: int, column: str, value: str | None, fault: str) -> str:
    name = "" if column.startswith("_") else f"{column} "
    shown = "" if value is None else f"{value[:40]!r} "
    return f"Line {line}: {name}{shown}{fault}."


def _only_day(column: pl.Series) -> tuple[date | None, list[str]]:
    """Return the file's day and its spellings. A stray row of another date is no second day."""
    if len(column) and column[0] and column.eq_missing(column[0]).all():
        return _trade_date(column[0]), [column[0]]
    counts: dict[str, int] = dict(column.drop_nulls().value_counts(sort=True).head(20).rows())
    days: dict[date, list[str]] = {}
    for spelling, count in counts.items():
        if not days or count > max(1, len(column) // 100) or len(column) == 2:
            days.setdefault(_trade_date(spelling), []).append(spelling)
        else:
            with suppress(BadObjectError):
                days.get(_trade_date(spelling), []).append(spelling)
    if len(days) > 1:
        raise BadObjectError(f"It holds several days, {min(days)} to {max(days)}. Import one file for each.")
    return next(iter(days.items()), (None, []))


def _trade_date(spelling: str) -> date:
    try:
        return parse_date(spelling.removesuffix(".0"))
    except ValueError as error:
        raise BadObjectError(str(error)) from None
