"""What was made from raw objects: `staging_writes`, `table_partitions` and `parquet_manifest`.

`inputs` are sequence numbers of the source's raw objects, except in the manifest, which names raw paths.
"""

from collections.abc import Collection, Sequence
from datetime import date
from typing import Any

import msgspec

from rara_assets.catalog.database import Connection
from rara_assets.contracts.tables import Partition


class StagingWrite(msgspec.Struct, frozen=True):
    path: str
    source: str
    logical_date: date
    table_name: str
    inputs: list[int]
    parser_version: int
    rows: int
    bytes: int
    modified_ns: int
    xxh3: str
    run_id: str


class TablePartition(msgspec.Struct, frozen=True):
    table_name: str
    partition: Partition
    source: str
    logical_date: date
    inputs: list[int]
    rows: int
    run_id: str


class ParquetFile(msgspec.Struct, frozen=True):
    path: str
    table_name: str
    partition: Partition
    sha256: str
    bytes: int
    rows: int
    inputs: list[str]
    run_id: str


def _save(connection: Connection, table: str, records: Sequence[msgspec.Struct], key: str | None) -> None:
    if not records:
        return
    fields = records[0].__struct_fields__
    listed, new = ", ".join(fields), ", ".join(f"excluded.{field}" for field in fields)
    upsert = f"ON CONFLICT ({key}) DO UPDATE SET ({listed}, updated_at) = ({new}, now())" if key else ""
    connection.execute(
        f"""INSERT INTO {table} ({listed})
            SELECT {listed} FROM json_populate_recordset(NULL::{table}, %s::json) {upsert}""",
        [msgspec.json.encode(records).decode()],
    )


def _load(connection: Connection, kind: type[msgspec.Struct], clauses: str, parameters: list[Any]) -> Any:
    found = connection.execute(f"SELECT {', '.join(kind.__struct_fields__)} {clauses}", parameters)
    return [msgspec.convert(dict(zip(kind.__struct_fields__, row, strict=True)), kind) for row in found]


def save_staging_writes(connection: Connection, writes: Sequence[StagingWrite]) -> None:
    _save(connection, "staging_writes", writes, None)


def save_partitions(connection: Connection, partitions: Sequence[TablePartition]) -> None:
    _save(connection, "table_partitions", partitions, "table_name, partition")


def save_parquet_files(connection: Connection, files: Sequence[ParquetFile]) -> None:
    _save(connection, "parquet_manifest", files, "path")


def forget_parquet_files(connection: Connection, paths: Collection[str]) -> None:
    if paths:
        connection.execute("DELETE FROM parquet_manifest WHERE path = ANY(%s)", [list(paths)])


def staging_files(connection: Connection, where: str, parameters: list[Any]) -> list[StagingWrite]:
    """The latest write of each file."""
    latest = f"SELECT DISTINCT ON (path) * FROM staging_writes WHERE {where} ORDER BY path, number DESC"
    return list(_load(connection, StagingWrite, f"FROM ({latest}) latest", parameters))


def partitions(connection: Connection, where: str, parameters: list[Any]) -> list[TablePartition]:
    clauses = f"FROM table_partitions WHERE {where} ORDER BY table_name, partition"
    return list(_load(connection, TablePartition, clauses, parameters))


def partitions_named(
    connection: Connection, table_name: str, wanted: Collection[Partition]
) -> dict[Partition, TablePartition]:
    # A lateral probe keeps to the index while the statistics of a growing table are stale.
    clauses = """FROM json_to_recordset(%s::json) wanted (name text[]), LATERAL (
        SELECT * FROM table_partitions WHERE table_name = %s AND partition = name LIMIT 1) found"""
    listed = msgspec.json.encode([{"name": partition} for partition in wanted]).decode()
    return {each.partition: each for each in _load(connection, TablePartition, clauses, [listed, table_name])}


def parquet_files(connection: Connection, where: str, parameters: list[Any]) -> list[ParquetFile]:
    clauses = f"FROM parquet_manifest WHERE {where} ORDER BY path"
    return list(_load(connection, ParquetFile, clauses, parameters))
