"""Results on stdout: a table for people, JSON for programs."""

import shlex
import sys
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any

import click
import msgspec

from rara_assets.contracts.text import printable
from rara_assets.home import Home

_ENCODER = msgspec.json.Encoder(decimal_format="number", enc_hook=str)


def print_json(value: object) -> None:
    click.echo(msgspec.json.format(_ENCODER.encode(value)))


def print_json_rows(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """An array of objects, written as the rows arrive. Decimals are numbers with all their digits."""
    opening = b"[\n"
    for row in rows:
        finite = (None if isinstance(each, Decimal) and not each.is_finite() else each for each in row)
        sys.stdout.buffer.write(opening + _ENCODER.encode(dict(zip(columns, finite, strict=True))))
        opening = b",\n"
    sys.stdout.buffer.write(b"[]\n" if opening == b"[\n" else b"\n]\n")
    sys.stdout.buffer.flush()


def as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds").replace("+00:00", "Z")
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, dict | list):
        return _ENCODER.encode(value).decode()
    return printable(str(value))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    from tabulate import tabulate

    listed = list(rows)
    is_number = [
        any(type(row[index]) in (int, float, Decimal) for row in listed[:100])
        for index in range(len(columns))
    ]
    alignment = ["right" if each else "left" for each in is_number] if listed else None
    cells = [[as_text(value) for value in row] for row in listed]
    click.echo(tabulate(cells, columns, disable_numparse=True, colalign=alignment))


def print_fields(fields: dict[str, object], indent: int = 2) -> None:
    width = max(map(len, fields), default=0)
    for name, value in fields.items():
        if value is not None:
            click.echo(f"{' ' * indent}{name:<{width}}  {as_text(value)}")


def as_dates(first: date | None, last: date | None) -> str:
    return as_text(first) if first == last else f"{first} to {last}"


def as_size(size: float) -> str:
    for unit in ("B", "kB", "MB", "GB"):
        if size < 999.5:  # which three digits would round to 1000
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{size:.3g} TB"


def command_for(home: Home) -> str:
    """How to call rara on this home from here."""
    return "rara" if Home().root == home.root else f"rara --home {shlex.quote(str(home.root))}"
