"""A table's partitions as Parquet files, with their manifest. An unchanged file is left alone."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple, Self

from rara_assets.catalog import derived
from rara_assets.contracts import paths
from rara_assets.contracts.tables import Partition, Table
from rara_assets.ingest.batch import Batch, bounded
from rara_assets.ingest.fold import Contents
from rara_assets.storage import parquet
from rara_assets.storage.parquet import Partitioned

# Batches that share a partition write one after another, so each must be able to fill the processor.
_ENCODERS = 2
_ROWS_PER_TURN, _FILES_PER_TURN = 10_000, 32


class _Wanted(NamedTuple):
    path: str
    partition: Partition
    records: Partitioned


def _encode(files: Iterable[_Wanted]) -> list[bytes]:
    return [file.records.encode(file.partition) for file in files]


@dataclass
class PendingFiles:
    """Changes to Parquet files that no reader sees yet."""

    files: list[derived.ParquetFile] = field(default_factory=list)
    moves: dict[str, str] = field(default_factory=dict)  # temporary files, each with its path
    gone: list[str] = field(default_factory=list)

    def __iadd__(self, other: "PendingFiles") -> Self:
        self.files += other.files
        self.moves |= other.moves
        self.gone += other.gone
        return self

    def place(self, batch: Batch) -> None:
        if not (self.files or self.gone):
            return
        disk = batch.run.home.disk
        disk.flush_all(self.moves.keys())
        disk.place(self.moves)
        removed = [path for path in self.gone if disk.exists(path)]
        for path in removed:
            disk.remove(path)
        disk.flush_folders_of([*(file.path for file in self.files), *removed])
        derived.save_parquet_files(batch.connection, self.files)
        derived.forget_parquet_files(batch.connection, self.gone)
        batch.run.count(parquet_files_written=len(self.moves))


class ParquetPartitions:
    """Some partitions of one table, which the batch has locked."""

    def __init__(self, batch: Batch, table: Table, partitions: Collection[Partition]) -> None:
        self._batch = batch
        self._table = table
        self._partitions = partitions
        # A table that is also in PostgreSQL keeps its history there.
        self._datasets = [str(table.parquet_dataset), *([] if table.in_postgres else [table.history_dataset])]
        self._paths = {
            (dataset, partition): paths.parquet(dataset, table.partition_by, partition)
            for dataset in self._datasets
            for partition in partitions
        }
        listed = derived.parquet_files(batch.connection, "path = ANY(%s)", [list(self._paths.values())])
        self._manifest = {file.path: file.sha256 for file in listed}
        self._on_disk = {path: batch.run.home.disk.sha256(path) for path in self._paths.values()}
        # A crash before the commit, or damage, leaves a file that the manifest does not vouch for.
        self.unvouched = {
            partition
            for (_, partition), path in self._paths.items()
            if self._on_disk[path] != self._manifest.get(path)
        }

    def read(self) -> Contents:
        table, root, empty = self._table, self._batch.run.home.root, Contents.empty(self._table)
        current, history = (
            {
                partition: (root / path).read_bytes()
                for partition in self._partitions
                if partition not in self.unvouched and self._on_disk[path := self._paths[dataset, partition]]
            }
            for dataset in self._datasets
        )
        return Contents(
            parquet.decode(table, table.columns, current) if current else empty.current,
            parquet.decode(table, table.history_columns, history) if history else empty.history,
        )

    def write(self, before: Contents, after: Contents) -> PendingFiles:
        table = self._table
        sides = [(before.current, after.current), (before.history, after.history)]
        wanted: list[_Wanted] = []
        gone, with_history = [], Partitioned(table, after.history)
        for dataset, (old_rows, new_rows) in zip(self._datasets, sides, strict=False):
            old = Partitioned(table, old_rows)
            new = with_history if new_rows is after.history else Partitioned(table, new_rows)
            for partition in self._partitions:
                path = self._paths[dataset, partition]
                # A file that loses its last row stays, empty: a reader may have listed it already.
                if partition not in new and partition not in with_history:
                    gone += [path] if self._on_disk[path] or path in self._manifest else []
                    continue
                is_sound = self._on_disk[path] and partition not in self.unvouched
                if not (is_sound and new.rows(partition).equals(old.rows(partition))):
                    wanted.append(_Wanted(path, partition, new))
        # History goes first, so that a reader never finds an old row in neither place.
        moves, files = self._write_aside(wanted[::-1])
        return PendingFiles(files, moves, gone)

    def _write_aside(self, wanted: Sequence[_Wanted]) -> tuple[dict[str, str], list[derived.ParquetFile]]:
        """The temporary files of those that differ, each with its path, and all their manifest entries."""
        run, moves, files = self._batch.run, {}, []
        sized = [(file, file.records.height(file.partition)) for file in wanted]
        with ThreadPoolExecutor(_ENCODERS, "encode") as pool:
            contents = chain.from_iterable(pool.map(_encode, bounded(sized, _ROWS_PER_TURN, _FILES_PER_TURN)))
            for ((path, partition, records), rows), content in zip(sized, contents, strict=True):
                sha256, inputs = hashlib.sha256(content).hexdigest(), records.inputs(partition)
                if sha256 != self._on_disk[path]:
                    moves[run.scratch.write("parquet", [content])] = path
                files.append(
                    derived.ParquetFile(
                        self._table.name, partition, path, sha256, len(content), rows, inputs, run.run_id
                    )
                )
        return moves, files
