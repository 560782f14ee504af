"""A read's frame in the form that its caller asked for."""

from collections.abc import Collection
from typing import TYPE_CHECKING

import polars as pl

from rara_assets.contracts.errors import UsageError

if TYPE_CHECKING:
    import pyarrow as pa

_MOST_DIGITS = {128: 38, 256: 76}


def with_floats(frame: pl.DataFrame, numbers: Collection[str]) -> pl.DataFrame:
    """`numbers` are the columns that hold decimals as text."""
    # By way of text, which rounds correctly.
    exact = [name for name, dtype in frame.schema.items() if name in numbers or dtype.is_decimal()]
    return frame.with_columns(frame[name].cast(pl.String).cast(pl.Float64) for name in exact)


def exact_table(frame: pl.DataFrame, numbers: Collection[str]) -> "pa.Table":
    """Each of `numbers` becomes a decimal with as many places as its values need."""
    import pyarrow as pa

    table = frame.to_arrow()
    for index, name in enumerate(frame.columns):
        if name not in numbers:
            continue
        parts = frame[name].str.strip_prefix("-").str.split_exact(".", 1).struct.unnest()
        whole, places = (count or 0 for count in parts.select(pl.all().str.len_bytes().max()).row(0))
        if whole + places > _MOST_DIGITS[256]:
            raise UsageError(f"{name} needs more digits than a decimal holds. Read fewer rows, or use CSV.")
        bits = 128 if whole + places <= _MOST_DIGITS[128] else 256
        kind = (pa.decimal128 if bits == 128 else pa.decimal256)(_MOST_DIGITS[bits], places)
        table = table.set_column(index, name, table[name].cast(kind))
    return table
