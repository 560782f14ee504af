"""Writes a batch's records to staging. It is derived, so it is replaced atomically and never flushed."""

from collections.abc import Iterable, Mapping

import polars as pl

from rara_assets.catalog import derived
from rara_assets.contracts.sidecar import Sidecar
from rara_assets.contracts.tables import Table
from rara_assets.ingest.batch import Batch
from rara_assets.ingest.fold import FILLS_ONLY, SEQUENCE
from rara_assets.ingest.parsing import STAGING_PATH, ParsedTable
from rara_assets.storage import jsonl


def stage(batch: Batch, table: Table, parsed: ParsedTable) -> None:
    inputs = _inputs(batch, parsed.staging_inputs)
    run, writes = batch.run, []
    moves = {}
    rows = _rows(batch, table, parsed, inputs)
    counts = {path: count for count, path in rows[STAGING_PATH].rle().struct.unnest().rows()}
    counts |= {path: 0 for path in inputs if path not in counts}
    for path, content in zip(counts, jsonl.encode(table, rows, list(counts.values())), strict=True):
        sidecars = inputs[path]
        temporary = run.scratch.write("staging", content)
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
                run_id=run.run_id,
            )
        )
    run.home.disk.place(moves)
    derived.save_staging_writes(batch.connection, writes)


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
