"""Records what was made from raw objects, in `staging_writes`, `table_partitions` and `parquet_manifest`.

`inputs` are sequence numbers of the source's raw objects, except in the manifest, which names raw paths.
"""

from collections.abc import Collection, Sequence
from datetime import date
from typing import Any

import msgspec
from msgspec.structs import force_setattr

from rara_assets.contracts.tables import ParserVersions, Partition
from rara_assets.database import struct_rows
from rara_assets.database.connections import Connection
from rara_assets.providers.spec import ProviderSpec
from rara_assets.raw import raw_objects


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


class _OfPartition(msgspec.Struct, frozen=True):
    table_name: str
    partition: Partition

    def __post_init__(self) -> None:
        force_setattr(self, "partition", tuple(self.partition))  # an array is read as a list


class TablePartition(_OfPartition, frozen=True):
    source: str
    logical_date: date
    inputs: list[int]
    rows: int
    run_id: str


class ParquetFile(_OfPartition, frozen=True):
    path: str
    sha256: str
    bytes: int
    rows: int
    inputs: list[str]
    run_id: str


def unparsed_objects(connection: Connection, spec: ProviderSpec) -> list[tuple[int, str, int]]:
    """Return the sequence, type and size of each object that the installed parsers have not finished."""
    versions = ParserVersions(spec.parser_version, spec.tables)
    return raw_objects.pending(connection, spec.name, versions.default, versions.by_type)


def save_staging_writes(connection: Connection, writes: Sequence[StagingWrite]) -> None:
    struct_rows.save(connection, "staging_writes", writes)


def save_partitions(connection: Connection, partitions: Sequence[TablePartition]) -> None:
    struct_rows.save(connection, "table_partitions", partitions, "table_name, partition")


def save_parquet_files(connection: Connection, files: Sequence[ParquetFile]) -> None:
    struct_rows.save(connection, "parquet_manifest", files, "path")


def forget_parquet_files(connection: Connection, paths: Collection[str]) -> None:
    if paths:
        connection.execute("DELETE FROM parquet_manifest WHERE path = ANY(%s)", [list(paths)])


def forget_tables(connection: Connection, table_names: list[str]) -> set[str]:
    """Delete every record of these tables. Return their files, for the caller to remove."""
    delete = "DELETE FROM {} WHERE table_name = ANY(%s)"
    connection.execute(delete.format("table_partitions"), [table_names])
    return {
        path
        for catalog in ("parquet_manifest", "staging_writes")
        for (path,) in connection.execute(delete.format(catalog) + " RETURNING path", [table_names])
    }


def staging_files(connection: Connection, where: str, parameters: list[Any]) -> list[StagingWrite]:
    """Return the latest write of each file."""
    latest = f"SELECT DISTINCT ON (path) * FROM staging_writes WHERE {where} ORDER BY path, number DESC"
    return struct_rows.select(connection, StagingWrite, f"({latest}) latest", parameters)


def partitions(connection: Connection, where: str, parameters: list[Any]) -> list[TablePartition]:
    clauses = f"table_partitions WHERE {where} ORDER BY table_name, partition"
    return struct_rows.select(connection, TablePartition, clauses, parameters)


def partitions_named(
    connection: Connection, table_name: str, wanted: Collection[Partition]
) -> dict[Partition, TablePartition]:
    # A lateral probe keeps to the index while the statistics of a growing table are stale.
    clauses = """json_to_recordset(%s::json) wanted (name text[]), LATERAL (
        SELECT * FROM table_partitions WHERE table_name = %s AND partition = name LIMIT 1) found"""
    listed = msgspec.json.encode([{"name": partition} for partition in wanted]).decode()
    found = struct_rows.select(connection, TablePartition, clauses, [listed, table_name])
    return {each.partition: each for each in found}


def parquet_files(connection: Connection, where: str, parameters: list[Any]) -> list[ParquetFile]:
    clauses = f"parquet_manifest WHERE {where} ORDER BY path"
    return struct_rows.select(connection, ParquetFile, clauses, parameters)
