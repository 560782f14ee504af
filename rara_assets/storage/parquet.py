"""One partition as a Parquet file. Its partition columns are in the folder's name only."""

from functools import cached_property
from typing import NamedTuple

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from rara_assets.contracts.frames import (
    PARQUET_NUMBER,
    in_order,
    partition_frame,
    partition_texts,
    plain_number,
    repeated,
)
from rara_assets.contracts.tables import LINEAGE, Column, Kind, Partition, Table, names


def _numbers(table: Table) -> list[str]:
    stored = (column for column in table.fields if column.name not in table.partition_by)
    return [column.name for column in stored if column.kind is Kind.NUMBER]


class _Slice(NamedTuple):
    offset: int
    length: int
    inputs: list[str]


class Partitioned:
    """Records grouped by partition. Most files are small, so whatever can be is done once for all."""

    def __init__(self, table: Table, records: pl.DataFrame) -> None:
        self._table = table
        self._records = in_order(records, table.partition_by)
        self._slices: dict[Partition, _Slice] = {}
        groups = self._records.group_by(table.partition_by, maintain_order=True)
        offset = 0
        counted = groups.agg(_rows=pl.len(), _inputs=pl.col("raw_path").unique())
        for *values, length, inputs in counted.with_columns(partition_texts(table)).rows():
            self._slices[tuple(values)] = _Slice(offset, length, sorted(inputs))
            offset += length

    def __contains__(self, partition: Partition) -> bool:
        return partition in self._slices

    def _slice(self, partition: Partition) -> _Slice:
        return self._slices.get(partition) or _Slice(0, 0, [])

    def height(self, partition: Partition) -> int:
        return self._slice(partition).length

    def inputs(self, partition: Partition) -> list[str]:
        """The raw paths of its rows."""
        return self._slice(partition).inputs

    def rows(self, partition: Partition) -> pl.DataFrame:
        return self._records.slice(*self._slice(partition)[:2])

    @cached_property
    def _arrow(self) -> pa.Table:
        """Its text is not copied. Columns that admit no null say so, which is also quicker to write."""
        table = self._table
        stored = self._records.drop(table.partition_by).cast(dict.fromkeys(_numbers(table), PARQUET_NUMBER))
        arrow = stored.rechunk().to_arrow(compat_level=pl.CompatLevel.newest())
        fields = [each.with_nullable(table.column(each.name).nullable) for each in arrow.schema]
        return pa.Table.from_arrays(arrow.columns, schema=pa.schema(fields))

    @cached_property
    def _repetitive(self) -> list[str]:
        """Not the column that the rows are ordered by, which is mostly another in each."""
        table = self._table
        ordering = [name for name in table.key if name not in table.partition_by][:1]
        return [
            column.name
            for column in table.history_columns
            if (column.kind in (Kind.TEXT, Kind.DATE) or column in LINEAGE) and column.name not in ordering
        ]

    def encode(self, partition: Partition) -> bytes:
        """The same rows give the same bytes, whatever else is in the batch."""
        content = pa.BufferOutputStream()
        pq.write_table(
            self._arrow.slice(*self._slice(partition)[:2]),
            content,
            compression="snappy",
            use_dictionary=self._repetitive,
            write_statistics=[*self._table.key, "available_at", "ingested_at"],
            store_schema=False,
        )
        return bytes(content.getvalue())


def decode(table: Table, columns: tuple[Column, ...], files: dict[Partition, bytes]) -> pl.DataFrame:
    parts = [pl.read_parquet(content) for content in files.values()]
    heights = pl.Series([part.height for part in parts])
    records = pl.concat(parts).hstack(repeated(partition_frame(table, files), heights))
    numbers = [plain_number(pl.col(name).cast(pl.String)).alias(name) for name in _numbers(table)]
    return records.with_columns(numbers).select(names(columns))
