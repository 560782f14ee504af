"""Staging records as JSON Lines, built a column at a time."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from rara_assets.contracts.errors import ContractError
from rara_assets.contracts.frames import lineage_runs, plain_number, require_lineage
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


def _members(records: pl.DataFrame, columns: Iterable[Column], opening: str) -> list[pa.Array | pa.Scalar]:
    """Pieces that join to `opening"a":1,"b":2`. A column with one value throughout is encoded once."""
    pieces: list[pa.Array | pa.Scalar] = []
    literal = ""
    for column in columns:
        values = records[column.name]
        literal += f'{opening}"{column.name}":'
        opening = ","
        if values[0] == values[-1] and values.eq_missing(values.head(1)).all():
            literal += _json_value(column, values.head(1)).item()
        else:
            pieces += [_scalar(literal), _json_value(column, values).rechunk().to_arrow()]
            literal = ""
    return [*pieces, _scalar(literal)]


def _scalar(text: str) -> pa.Scalar:
    return pl.Series([text]).to_arrow()[0]  # pa.scalar would import pandas


def encode(table: Table, records: pl.DataFrame) -> tuple[memoryview, list[int]]:
    """All the lines, and the offset at which each starts (with the end of the last)."""
    require_lineage(records, f"{table.name} in staging")
    if records.is_empty():
        return memoryview(b""), [0]
    lineage, run = lineage_runs(records)
    nothing = pl.repeat("", lineage.height, eager=True).to_arrow()
    endings = pc.binary_join_element_wise(*_members(lineage, LINEAGE, ","), _scalar("}\n"), nothing)
    fields = _members(records, (*table.fields, AVAILABLE_AT), "{")
    lines = pc.binary_join_element_wise(*fields, endings.take(run.to_arrow()), _scalar(""))
    _, offsets, content = lines.buffers()
    return memoryview(content).cast("B"), np.frombuffer(offsets, np.int64, records.height + 1).tolist()


def check_file(file: Path, path: str) -> None:
    try:
        lineage = pl.read_ndjson(file, schema=dict.fromkeys(LINEAGE_FIELDS, pl.String))
    except pl.exceptions.PolarsError as error:
        raise ContractError(f"{path} is not JSON Lines: {error}.") from None
    require_lineage(lineage, path)
