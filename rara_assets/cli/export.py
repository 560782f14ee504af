"""Writes a command's rows as a table, JSON, CSV or Parquet."""

import contextlib
import functools
import itertools
import json
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rara_assets.cli.options import json_option
from rara_assets.cli.output import as_text, print_json_rows, print_table
from rara_assets.contracts.errors import UsageError
from rara_assets.contracts.text import FORMULA

if TYPE_CHECKING:
    import polars as pl
    import pyarrow as pa

_FORMATS = ("table", "json", "csv", "parquet")
_SUFFIXES = {".json": "json", ".csv": "csv", ".parquet": "parquet", ".pq": "parquet", ".txt": "table"}
_ROWS_AT_ONCE = 50_000
_NEGATIVE_NUMBER = r"^-[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?$"


@dataclass(frozen=True)
class Output:
    format: str
    file: Path | None

    @contextlib.contextmanager
    def opened(self) -> Iterator[None]:
        """Send stdout to the file, which is replaced only once it is whole."""
        if self.file is None:
            yield
            return
        partial = self.file.with_name(f".{self.file.name}.partial")
        try:
            with partial.open("w", encoding="utf-8") as stream, contextlib.redirect_stdout(stream):
                if self.file.exists():
                    partial.chmod(self.file.stat().st_mode)  # a private file stays private
                yield
            partial.replace(self.file)
        finally:
            partial.unlink(missing_ok=True)

    def write_rows(self, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        if self.format != "table" and len(set(columns)) < len(columns):
            raise UsageError("Two columns have the same name, so one would be lost. Name them with AS.")
        with self.opened():
            if self.format == "csv":
                _print_csv(columns, _text_frames(columns, rows))
            elif self.format == "parquet":
                _print_parquet(_inferred_table(columns, rows))
            else:
                (print_json_rows if self.format == "json" else print_table)(columns, rows)

    def write_frame(self, frame: "pl.DataFrame", numbers: Collection[str], notes: dict[str, Any]) -> None:
        """Write a frame whose `numbers` hold decimals as text. Only Parquet has room for `notes`."""
        if self.format in ("table", "json"):
            self.write_rows(frame.columns, exact_rows(frame, numbers))
            return
        from rara_assets.tables.reading import exact_table

        with self.opened():
            if self.format == "csv":
                _print_csv(frame.columns, frame.iter_slices(_ROWS_AT_ONCE))
            else:
                _print_parquet(
                    exact_table(frame, numbers).replace_schema_metadata({"rara": json.dumps(notes)})
                )


def output_option(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options for format and file, and give the command an `output`."""

    @click.option(
        "--format", "form", type=click.Choice(_FORMATS, case_sensitive=False), help="Default: table."
    )
    @click.option(
        "-o",
        "--output",
        "file",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Write to this file, in the format of its ending.",
    )
    @json_option
    @functools.wraps(command)
    def with_output(form: str | None, file: Path | None, as_json: bool, **others: Any) -> None:
        command(output=_chosen(form, None if file == Path("-") else file, as_json), **others)

    return with_output


def _chosen(form: str | None, file: Path | None, as_json: bool) -> Output:
    if as_json and form not in (None, "json"):
        raise UsageError(f"--json and --format {form} disagree. Give one of them.")
    form = "json" if as_json else form or (_SUFFIXES.get(file.suffix.lower()) if file else "table")
    if form is None:
        raise UsageError(
            f"The name {file} tells no format. End it in .csv, .json or .parquet, or add --format."
        )
    if file and not file.parent.is_dir():
        raise UsageError(f"There is no folder {file.parent}. Make it, or write elsewhere.")
    if file and file.exists() and not file.is_file():
        raise UsageError(f"{file} is not a plain file. Leave out --output, and redirect stdout.")
    if form == "parquet" and not file and sys.stdout.isatty():
        raise UsageError("Parquet is not for a terminal. Add --output FILE.parquet.")
    return Output(form, file and file.resolve())


def exact_rows(frame: "pl.DataFrame", numbers: Collection[str]) -> Iterator[tuple[Any, ...]]:
    for part in frame.iter_slices(_ROWS_AT_ONCE):
        columns = (
            [text and Decimal(text) for text in column] if column.name in numbers else column.to_list()
            for column in part
        )
        yield from zip(*columns, strict=True)


def _print_csv(columns: Sequence[str], parts: "Iterable[pl.DataFrame]") -> None:
    """Print CSV. Text that begins like a formula gets an apostrophe, or a spreadsheet would run it."""
    import polars as pl

    text = pl.col(pl.String)
    is_formula = text.str.contains(FORMULA) & ~text.str.contains(_NEGATIVE_NUMBER)
    header = pl.DataFrame([list(columns)], orient="row")
    for part in itertools.chain([header], parts):
        guarded = part.with_columns(pl.when(is_formula).then("'" + text).otherwise(text).name.keep())
        written = guarded.write_csv(include_header=False, datetime_format="%Y-%m-%dT%H:%M:%S%.fZ")
        sys.stdout.buffer.write(written.encode())
    sys.stdout.buffer.flush()


def _text_frames(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> "Iterator[pl.DataFrame]":
    import polars as pl

    remaining = iter(rows)
    while batch := [list(map(_cell, row)) for row in itertools.islice(remaining, _ROWS_AT_ONCE)]:
        yield pl.DataFrame(batch, {str(index): pl.String for index in range(len(columns))}, orient="row")


def _cell(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, datetime):
        return value.isoformat().replace("+00:00", "Z")
    return str(value).lower() if isinstance(value, bool) else as_text(value)


def _inferred_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> "pa.Table":
    import pyarrow as pa

    def array(values: Sequence[Any]) -> "pa.Array":
        if not any(isinstance(value, dict) for value in values):
            with contextlib.suppress(pa.ArrowException, TypeError, OverflowError):
                return pa.array(values)
        return pa.array(map(_cell, values), pa.string())  # JSON, ranges, and what else Arrow has no type for

    by_column = list(zip(*rows, strict=True)) or [()] * len(columns)
    return pa.table(list(map(array, by_column)), list(columns))


def _print_parquet(table: "pa.Table") -> None:
    import pyarrow.parquet as pq

    pq.write_table(table, sys.stdout.buffer)
    sys.stdout.buffer.flush()
