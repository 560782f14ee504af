"""Writes a batch's records to staging. It is derived, so it is replaced atomically and never flushed.

A power cut can thus tear a file. The record of its write has a checksum, so that it never passes for whole.
"""

from collections.abc import Collection, Iterable, Mapping
from datetime import date

import polars as pl
import xxhash

from rara_assets.catalog import derived
from rara_assets.catalog.database import Connection, lock, staging_lock_group
from rara_assets.contracts.sidecar import Sidecar
from rara_assets.contracts.tables import Table
from rara_assets.core.run import Dates, Run
from rara_assets.ingest.batch import Batch
from rara_assets.ingest.fold import FILLS_ONLY, SEQUENCE
from rara_assets.ingest.parsing import STAGING_PATH, ParsedTable
from rara_assets.storage import jsonl
from rara_assets.storage.disk import Pieces


def stage(batch: Batch, table: Table, parsed: ParsedTable) -> list[derived.StagingWrite]:
    inputs = _inputs(batch, parsed.staging_inputs)
    run, writes = batch.run, []
    moves = {}
    rows = _rows(batch, table, parsed, inputs)
    counts = {path: count for count, path in rows[STAGING_PATH].rle().struct.unnest().rows()}
    counts |= {path: 0 for path in inputs if path not in counts}
    for path, content in zip(counts, jsonl.encode(table, rows, list(counts.values())), strict=True):
        sidecars = inputs[path]
        digest = xxhash.xxh3_64()
        temporary = run.scratch.write("staging", _digested(content, digest))
        moves[temporary] = path
        written = (run.home.root / temporary).stat()
        writes.append(
            derived.StagingWrite(
                path=path,
                source=run.source,
                logical_date=sidecars[-1].logical_date,
                table_name=table.name,
                inputs=[sidecar.sequence for sidecar in sidecars],
                parser_version=batch.provider.spec.parser_version,
                rows=counts[path],
                bytes=written.st_size,
                modified_ns=written.st_mtime_ns,
                xxh3=digest.hexdigest(),
                run_id=run.run_id,
            )
        )
    run.home.disk.place(moves)
    derived.save_staging_writes(batch.connection, writes)
    return writes


def _digested(pieces: Pieces, digest: xxhash.xxh3_64) -> Pieces:
    for piece in pieces:
        digest.update(piece)
        yield piece


def discard_torn(run: Run, connection: Connection, span: Dates, others: Collection[date]) -> None:
    """Delete the files of these dates that are no longer as they were written."""
    disk = run.home.disk
    where = "source = %s AND (logical_date BETWEEN %s AND %s OR logical_date = ANY(%s::date[]))"
    for seen in derived.staging_files(connection, where, [run.source, *span, list(others)]):
        found = disk.stat(seen.path)
        if found is None or (found.st_size, found.st_mtime_ns) == (seen.bytes, seen.modified_ns):
            continue
        with connection.transaction():
            lock(connection, staging_lock_group(run.source), [seen.path])
            (file,) = derived.staging_files(connection, "path = %s", [seen.path])
            if disk.xxh3(file.path) not in (None, file.xxh3):
                disk.remove(file.path)
                run.warn(f"Deleted {file.path}, which was torn or changed. `rara rebuild` makes it again.")


def _inputs(batch: Batch, incoming: Mapping[str, list[Sidecar]]) -> dict[str, list[Sidecar]]:
    """The objects that feed each file, whichever batch brought them."""
    earlier = derived.staging_files(batch.connection, "path = ANY(%s)", [list(incoming)])
    sidecars = {each.sequence: each for each in batch.sidecars({n for file in earlier for n in file.inputs})}
    held = {file.path: [sidecars[number] for number in file.inputs] for file in earlier}
    return {path: _in_force([*held.get(path, ()), *new]) for path, new in incoming.items()}


def _in_force(sidecars: Iterable[Sidecar]) -> list[Sidecar]:
    """A version takes the place of its object's earlier ones, unless it only fills gaps."""
    ordered = sorted({each.sequence: each for each in sidecars}.items())
    replaced_at = {each.object_key: number for number, each in ordered if not each.fills_only}
    return [each for number, each in ordered if number >= replaced_at.get(each.object_key, 0)]


def _rows(
    batch: Batch, table: Table, parsed: ParsedTable, inputs: Mapping[str, list[Sidecar]]
) -> pl.DataFrame:
    """Grouped by file, and in key order within each."""
    rows = parsed.versions.rows.with_columns(parsed.staging_paths)
    if all(
        len(sidecars) == 1 and sidecars == parsed.staging_inputs[path] for path, sidecars in inputs.items()
    ):
        is_grouped = rows[STAGING_PATH].rle_id().max() == rows[STAGING_PATH].n_unique() - 1
        return rows if is_grouped else rows.sort(STAGING_PATH, maintain_order=True)

    at_hand = {each.sequence for sidecars in parsed.staging_inputs.values() for each in sidecars}
    others = {each.sequence: each for sidecars in inputs.values() for each in sidecars}
    again = batch.parse_again([each for number, each in others.items() if number not in at_hand])
    tables = [each.tables[table] for each in again if table in each.tables]
    rows = pl.concat([rows, *(each.versions.rows.with_columns(each.staging_paths) for each in tables)])
    wanted = pl.DataFrame(
        [(path, each.sequence) for path, sidecars in inputs.items() for each in sidecars],
        [STAGING_PATH, SEQUENCE],
        orient="row",
    )
    # The latest fetch wins a key, and failing that the first import.
    rank = pl.when(FILLS_ONLY).then(-pl.col(SEQUENCE)).otherwise(SEQUENCE)
    return (
        rows.join(wanted, on=wanted.columns, how="semi")
        .sort(STAGING_PATH, *table.key, rank, nulls_last=True)
        .unique([STAGING_PATH, *table.key], keep="last", maintain_order=True)
    )
