"""Frames in PostgreSQL's binary COPY format, built a column at a time.

The libraries that do this either cannot write exact decimals or need a connection of their own, and rows
must commit together with the catalog. CSV would nearly double the server's work.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rara_assets.contracts.frames import DECIMAL, is_constant, lineage_runs, slices
from rara_assets.contracts.tables import LINEAGE, Column, Kind

_HEADER = b"PGCOPY\n\xff\r\n\0" + bytes(8)
_TRAILER = b"\xff\xff"
_ROWS_PER_SLICE = 16_384  # the server works on one slice while the next is encoded
_DAYS_TO_2000 = 10_957
_WIRE_TYPES = {
    Kind.DATE: (">i4", _DAYS_TO_2000),
    Kind.INSTANT: (">i8", _DAYS_TO_2000 * 86_400_000_000),
    Kind.INTEGER: (">i8", 0),
    Kind.FLOAT: (">f8", 0),
    Kind.BOOLEAN: ("u1", 0),
}
_NEGATIVE = 0x4000


def _binary(rows: NDArray[Any]) -> pa.Array:
    """Each row of a contiguous array as one binary value."""
    offsets = np.arange(len(rows) + 1, dtype=np.int64) * (rows.nbytes // len(rows))
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(rows.view(np.uint8))]
    return pa.Array.from_buffers(pa.large_binary(), len(rows), buffers)


def _constant(content: bytes) -> pa.Scalar:
    return pl.Series([content]).to_arrow()[0]  # pa.scalar would import pandas


def _with_length(values: NDArray[Any], wire_type: str) -> pa.Array:
    cells = np.empty(len(values), [("length", ">i4"), ("value", wire_type, values.shape[1:])])
    cells["length"] = cells.itemsize - 4
    cells["value"] = values
    return _binary(cells)


def _numeric(groups: Sequence[NDArray[Any]], whole_groups: int, negative: Any, scale: Any) -> pa.Array:
    """From base-10,000 digits, most significant first. The server drops the zeros at both ends."""
    words = np.empty((len(groups[0]), 4 + len(groups)), np.int16)
    head = (len(groups), whole_groups - 1, negative * _NEGATIVE, scale)
    for position, word in enumerate((*head, *groups)):
        words[:, position] = word
    return _with_length(words, ">i2")


def _base_10000(numbers: NDArray[Any], digits: int) -> list[NDArray[Any]]:
    if digits == 1:
        return [numbers]
    rest = numbers // 10_000  # numpy divides by a constant far faster than it takes a remainder
    return [*_base_10000(rest, digits - 1), numbers - rest * 10_000]


def _decimal(values: pl.Series) -> pa.Array:
    units = values.to_physical().fill_null(0)
    magnitude = units.abs().cast(pl.UInt64, strict=False)
    if magnitude.null_count():  # past 64 bits, which is rare enough to take the slow way
        return _number(values.cast(pl.String))
    wholes = magnitude.to_numpy() // 10**DECIMAL.scale
    fraction = (magnitude.to_numpy() - wholes * 10**DECIMAL.scale) * 100
    whole_groups = -(-len(str(wholes.max())) // 4)
    groups = [*_base_10000(wholes, whole_groups), *_base_10000(fraction, 2)]
    return _numeric(groups, whole_groups, (units < 0).to_numpy(), DECIMAL.scale)


def _number(values: pl.Series) -> pa.Array:
    text = values.fill_null("0")
    whole, fraction = text.str.strip_prefix("-").str.split_exact(".", 1).struct.unnest().fill_null("")
    scale = fraction.str.len_bytes().to_numpy()
    whole_width, fraction_width = (
        -(-int(n.max()) // 4) * 4 for n in (whole.str.len_bytes().to_numpy(), scale)
    )
    padded = (whole.str.pad_start(whole_width, "0") + fraction.str.pad_end(fraction_width, "0")).rechunk()
    size = len(values) * (whole_width + fraction_width)
    characters = np.frombuffer(padded.to_arrow().buffers()[2], np.uint8, size).reshape(len(values), -1, 4)
    digits = (characters - ord("0")).astype(np.int16)
    groups = ((digits[..., 0] * 10 + digits[..., 1]) * 10 + digits[..., 2]) * 10 + digits[..., 3]
    return _numeric(list(groups.T), whole_width // 4, text.str.starts_with("-").to_numpy(), scale)


def _cells(column: Column, values: pl.Series) -> list[pa.Array]:
    if column.kind is Kind.TEXT:
        lengths = values.str.len_bytes().cast(pl.Int32).fill_null(-1).to_numpy().astype(">i4")
        return [_binary(lengths), values.fill_null("").cast(pl.Binary).rechunk().to_arrow()]
    if column.kind is Kind.DECIMAL:
        cells = _decimal(values)
    elif column.kind is Kind.NUMBER:
        cells = _number(values)
    else:
        wire_type, epoch = _WIRE_TYPES[column.kind]
        cells = _with_length(values.to_physical().fill_null(strategy="zero").to_numpy() - epoch, wire_type)
    if values.null_count():
        cells = pc.if_else(values.is_null().rechunk().to_arrow(), _constant(b"\xff" * 4), cells)
    return [cells]


def _joined(records: pl.DataFrame, columns: Sequence[Column], beginning: pa.Array | pa.Scalar) -> pa.Array:
    pieces = [beginning]
    for column in columns:
        values = records[column.name]
        if len(values) > 1 and is_constant(values):
            pieces += [cells[0] for cells in _cells(column, values.head(1))]
        else:
            pieces += _cells(column, values)
    joined = pc.binary_join_element_wise(*pieces, _constant(b""))
    return pa.repeat(joined, records.height) if isinstance(joined, pa.Scalar) else joined


def wire_order(columns: Sequence[Column]) -> list[Column]:
    """The order in which `encode` sends these columns."""
    return sorted(columns, key=lambda column: column not in LINEAGE)


def encode(columns: Sequence[Column], records: pl.DataFrame) -> Iterator[bytes | memoryview]:
    own = [column for column in columns if column not in LINEAGE]
    field_count = _constant(len(columns).to_bytes(2))
    yield _HEADER
    pieces = slices(records, "raw_path") if len(own) < len(columns) else [records]
    for rows in (rows for piece in pieces for rows in piece.iter_slices(_ROWS_PER_SLICE)):
        beginning = field_count
        if len(own) < len(columns):
            lineage, run = lineage_runs(rows)
            beginnings = _joined(lineage, LINEAGE, field_count)
            beginning = beginnings[0] if lineage.height == 1 else beginnings.take(run.to_arrow())
        _, offsets, content = _joined(rows, own, beginning).buffers()
        yield memoryview(content).cast("B")[: np.frombuffer(offsets, np.int64)[rows.height]]
    yield _TRAILER
