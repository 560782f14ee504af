"""Staging records as JSON Lines, built a column at a time."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa

from rara_assets.contracts.errors import ContractError
from rara_assets.contracts.frames import require_lineage
from rara_assets.contracts.row_bytes import Piece, RowBytes
from rara_assets.contracts.tables import LINEAGE_FIELDS, Column, Kind, Table

_ROWS_AT_ONCE = 8192
_QUOTED = (Kind.TEXT, Kind.DATE, Kind.INSTANT)


def _spelled(column: Column) -> pl.Expr:
    """Exact numbers become JSON numbers with all their digits; polars' own writer would quote them."""
    value = pl.col(column.name)
    if column.kind not in (Kind.DATE, Kind.INSTANT):
        return value.cast(pl.String)
    # Times repeat, as symbols share their minutes and concepts their periods, and are slow to spell.
    distinct = value.drop_nulls().unique(maintain_order=True)
    if column.kind is Kind.DATE:
        spelled = distinct.cast(pl.String)
    else:
        spelled = distinct.dt.replace_time_zone(None).dt.to_string("%FT%T%.fZ")
    return value.replace_strict(distinct, spelled, default=None, return_dtype=pl.String)


def _content(text: pl.Series) -> pa.Array:
    return (text.fill_null("null") if text.has_nulls() else text).cast(pl.Binary).rechunk().to_arrow()


def _needs_escapes(content: pa.Array) -> bool:
    characters = np.frombuffer(content.buffers()[2], np.uint8)
    return bool(((characters < ord(" ")) | (characters == ord('"')) | (characters == ord("\\"))).any())


def _escaped(text: pl.Series) -> pl.Series:
    objects = text.to_frame("").to_struct().struct.json_encode()
    return objects.str.strip_prefix('{"":"').str.strip_suffix('"}').set(text.is_null(), None)


def _value(kind: Kind, text: pl.Series) -> list[Piece]:
    content = _content(text)
    if kind is Kind.TEXT and _needs_escapes(content):
        content = _content(_escaped(text))
    if kind not in _QUOTED:
        return [content]
    quote = (
        _content(pl.Series(["", '"']).gather(text.is_not_null().cast(pl.UInt32)))
        if text.has_nulls()
        else b'"'
    )
    return [quote, content, quote]


def encode(table: Table, records: pl.DataFrame, file_rows: Sequence[int]) -> Iterator[Iterator[memoryview]]:
    """The content of consecutive files that have so many rows each."""
    require_lineage(records, f"{table.name} in staging")

    def members(frame: pl.DataFrame, columns: Sequence[Column]) -> list[list[Piece]]:
        texts = frame.select(map(_spelled, columns))
        return [
            [
                f'{"{" if column is table.columns[0] else ","}"{column.name}":'.encode(),
                *_value(column.kind, texts[column.name]),
                *([b"}\n"] if column is table.columns[-1] else []),
            ]
            for column in columns
        ]

    def content(first: int, last: int) -> Iterator[memoryview]:
        for start in range(first, last, _ROWS_AT_ONCE):
            yield lines.rows(start, min(start + _ROWS_AT_ONCE, last))

    if records.height:
        lines = RowBytes(records, table.columns, members)
    end = 0
    for count in file_rows:
        yield content(end, end := end + count)


def check_file(file: Path, path: str) -> None:
    try:
        lineage = pl.read_ndjson(file, schema=dict.fromkeys(LINEAGE_FIELDS, pl.String))
    except pl.exceptions.PolarsError as error:
        raise ContractError(f"{path} is not JSON Lines: {error}. Run `rara rebuild`.") from None
    require_lineage(lineage, path)
