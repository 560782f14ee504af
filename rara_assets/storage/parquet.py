"""One partition as a Parquet file. Its partition columns are in the folder's name only."""

import io

import polars as pl

from rara_assets.contracts.frames import PARQUET_NUMBER, partition_frame, plain_number
from rara_assets.contracts.tables import Column, Kind, Partition, Table, names


def _numbers(table: Table) -> list[str]:
    return [column.name for column in table.fields if column.kind is Kind.NUMBER]


def encode(table: Table, records: pl.DataFrame) -> bytes:
    stored = records.drop(table.partition_by)
    if numbers := _numbers(table):
        stored = stored.cast(dict.fromkeys(numbers, PARQUET_NUMBER))
    content = io.BytesIO()
    stored.write_parquet(content, compression="snappy")
    return content.getvalue()


def decode(table: Table, columns: tuple[Column, ...], files: dict[Partition, bytes]) -> pl.DataFrame:
    parts = [pl.read_parquet(content) for content in files.values()]
    heights = pl.Series([part.height for part in parts])
    rows = pl.int_range(len(parts), eager=True).repeat_by(heights).explode().drop_nulls()
    records = pl.concat(parts).hstack(partition_frame(table, files)[rows])
    numbers = [plain_number(pl.col(name).cast(pl.String)).alias(name) for name in _numbers(table)]
    return records.with_columns(numbers).select(names(columns))
