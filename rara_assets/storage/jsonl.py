"""Staging records as JSON Lines, built a column at a time."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from rara_assets.contracts.errors import ContractError
from rara_assets.contracts.frames import require_lineage
from rara_assets.contracts.row_bytes import Piece, RowBytes
from rara_assets.contracts.tables import LINEAGE_FIELDS, Column, Kind, Table

_ROWS_AT_ONCE = 8192


def _json_value(column: Column) -> pl.Expr:
    """Exact numbers become JSON numbers with all their digits; polars' own writer would quote them."""
    value = pl.col(column.name)
    match column.kind:
        case Kind.TEXT:
            text = (
                pl.struct(value.alias("")).struct.json_encode().str.strip_prefix('{"":').str.strip_suffix("}")
            )
        case Kind.DATE:
            text = '"' + value.cast(pl.String) + '"'
        case Kind.INSTANT:
            # Instants repeat, as every symbol has the same minutes, and are slow to spell.
            distinct = value.drop_nulls().unique(maintain_order=True)
            spelled = distinct.dt.replace_time_zone(None).dt.to_string('"%FT%T%.fZ"')
            text = value.replace_strict(distinct, spelled, default=None, return_dtype=pl.String)
        case _:
            text = value.cast(pl.String)
    return text.fill_null("null").cast(pl.Binary).alias(column.name)


def encode(table: Table, records: pl.DataFrame, file_rows: Sequence[int]) -> Iterator[Iterator[memoryview]]:
    """The content of consecutive files that have so many rows each."""
    require_lineage(records, f"{table.name} in staging")

    def members(frame: pl.DataFrame, columns: Sequence[Column]) -> list[list[Piece]]:
        values = frame.select(map(_json_value, columns)).rechunk()
        return [
            [
                f'{"{" if column is table.columns[0] else ","}"{column.name}":'.encode(),
                values[column.name].to_arrow(),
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
