"""What a run keeps while it folds a table's partitions anew from all their inputs."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import polars as pl

from rara_assets.contracts.tables import Partition, Table
from rara_assets.ingest.batch import Batch
from rara_assets.ingest.fold import SEQUENCE, Doubt, Versions
from rara_assets.storage.raw_files import DamagedRawError

_ROWS_READ_AT_LEAST = 8192


@dataclass(frozen=True, eq=False)
class _Kept:
    """Versions in temporary files, in the order of their partitions."""

    rows: Path
    scopes: Path | None
    spared: Mapping[int, pl.Expr]

    def read(self, wanted: pl.Expr) -> Versions:
        def rows_of(file: Path) -> pl.DataFrame:
            return pl.scan_parquet(file, glob=False, hive_partitioning=False).filter(wanted).collect()

        return Versions(rows_of(self.rows), rows_of(self.scopes) if self.scopes else None, self.spared)


class Replays:
    """An object may feed years of partitions, which are folded a few at a time. It is parsed only once."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._kept: dict[int, _Kept] = {}  # by sequence
        self.done: set[Partition] = set()
        self.doubts: dict[int, set[Doubt]] = {}  # by sequence; a replay also finds those of later batches

    def earlier_versions(
        self, batch: Batch, sequences: Collection[int], partitions: pl.DataFrame
    ) -> tuple[list[Versions], set[int]]:
        """What these objects give the partitions, and those that are damaged, each of which fails the run."""
        places: dict[_Kept | None, list[int]] = {}
        for sequence in sequences:
            places.setdefault(self._kept.get(sequence), []).append(sequence)
        found, damaged = self._parse(batch, places.get(None, []), partitions)
        leading = partitions.to_series()
        is_near = pl.col(leading.name).is_between(pl.lit(leading.min()), pl.lit(leading.max()))
        for kept, own in places.items():
            if kept:
                found.append(kept.read(is_near & pl.col(SEQUENCE).is_in(own)).within(partitions))
        return found, damaged

    def _parse(
        self, batch: Batch, sequences: Collection[int], partitions: pl.DataFrame
    ) -> tuple[list[Versions], set[int]]:
        found, damaged = [], set()
        for parsed in batch.parse_again(batch.sidecars(sequences)):
            for sequence, error in parsed.rejected.items():
                if isinstance(error, DamagedRawError):
                    damaged.add(sequence)
                    batch.run.fail(error)
            if self._table in parsed.tables:
                versions = parsed.tables[self._table].versions
                found.append(versions.within(partitions))
                if found[-1].rows.height < versions.rows.height:
                    self._keep(batch, versions)
        return found, damaged

    def _keep(self, batch: Batch, versions: Versions) -> None:
        def spool(frame: pl.DataFrame) -> Path:
            ordered, content = frame.sort(self._table.partition_by[0]), BytesIO()
            ordered.write_parquet(content, compression="lz4", row_group_size=_ROWS_READ_AT_LEAST)
            # Not with staging, which may be deleted at any time.
            return batch.run.home.root / batch.run.scratch.write("parquet", [content.getbuffer()])

        scopes = None if versions.scopes is None else spool(versions.scopes)
        kept = _Kept(spool(versions.rows), scopes, versions.spared)
        self._kept |= dict.fromkeys(versions.rows[SEQUENCE].unique(), kept)
