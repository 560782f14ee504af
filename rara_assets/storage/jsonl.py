"""Staging records as JSON Lines, built a column at a time."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from rara_assets.contracts.errors import ContractError
from rara_assets.contracts.frames import is_constant, lineage_runs, plain_number, require_lineage
from rara_assets.contracts.tables import AVAILABLE_AT, LINEAGE, LINEAGE_FIELDS, Column, Kind, Table


def _json_value(column: Column, values: pl.Series) -> pl.Series:
    """Exact numbers become JSON numbers with all their digits; polars' own writer would quote them."""
    value = pl.col(column.name)
    match column.kind:
        case Kind.TEXT:
            text = pl.struct(value.alias("")).struct.json_encode().str.strip_prefix('{"":').str.head(-1)
        case Kind.DATE:
            text = '"' + value.cast(pl.String) + '"'
        case Kind.INSTANT:
            text = value.dt.replace_time_zone(None).dt.to_string('"%FT%T%.fZ"')
        case Kind.DECIMAL:
            text = plain_number(value.cast(pl.String))
        case _:
            text = value.cast(pl.String)
    return values.to_frame().select(text.fill_null("null")).to_series()


def _members(
    records: pl.DataFrame, columns: Iterable[Column], opening: str, closing: str
) -> list[pa.Array | pa.Scalar]:
    """Pieces that join to `"a":1,"b":2` between the two. A constant column is encoded once."""
    pieces: list[pa.Array | pa.Scalar] = []
    literal = ""
    for column in columns:
        values = records[column.name]
        literal += f'{opening}"{column.name}":'
        opening = ","
        if is_constant(values):
            literal += _json_value(column, values.head(1)).item()
        else:
            pieces += [_scalar(literal), _json_value(column, values).rechunk().to_arrow()]
            literal = ""
    return [*pieces, _scalar(literal + closing)]


def _joined(pieces: list[pa.Array | pa.Scalar], rows: int) -> pa.Array:
    joined = pc.binary_join_element_wise(*pieces, _scalar(""))
    return pa.repeat(joined, rows) if isinstance(joined, pa.Scalar) else joined


def _scalar(text: str) -> pa.Scalar:
    return pl.Series([text]).to_arrow()[0]  # pa.scalar would import pandas


def encode(table: Table, records: pl.DataFrame) -> tuple[memoryview, list[int]]:
    """All the lines, and the offset at which each starts (with the end of the last)."""
    require_lineage(records, f"{table.name} in staging")
    lineage, run = lineage_runs(records)
    endings = _joined(_members(lineage, LINEAGE, ",", "}\n"), lineage.height)
    ending = endings[0] if lineage.height == 1 else endings.take(run.to_arrow())
    pieces = [*_members(records, (*table.fields, AVAILABLE_AT), "{", ""), ending]
    lines = _joined(pieces, records.height)
    _, offsets, content = lines.buffers()
    return memoryview(content).cast("B"), np.frombuffer(offsets, np.int64, records.height + 1).tolist()


def check_file(file: Path, path: str) -> None:
    try:
        lineage = pl.read_ndjson(file, schema=dict.fromkeys(LINEAGE_FIELDS, pl.String))
    except pl.exceptions.PolarsError as error:
        raise ContractError(f"{path} is not JSON Lines: {error}.") from None
    require_lineage(lineage, path)
