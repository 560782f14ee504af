"""Raw objects to checked records with lineage: one frame a table, for a whole batch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from itertools import groupby
from typing import Any

import numpy as np
import polars as pl

from rara_assets.contracts import frames, paths
from rara_assets.contracts.errors import BadObjectError, TerminalError
from rara_assets.contracts.sidecar import Sidecar
from rara_assets.contracts.tables import AVAILABLE_AT, LINEAGE, Column, Kind, Table, names
from rara_assets.ingest.fold import FILLS_ONLY, SEQUENCE, Versions
from rara_assets.providers.port import PART, Provider, Records, Rows
from rara_assets.storage.disk import Disk
from rara_assets.storage.raw_files import DamagedRawError, RawFile

STAGING_PATH = "_staging_path"
_UNIT = "_unit"
_LONGEST_KEY_BYTES = 600  # PostgreSQL's index refuses a key of 2,700


@dataclass(frozen=True)
class Unit:
    """One object's records for one table."""

    sidecar: Sidecar
    records: Records

    @property
    def staging_path(self) -> str:
        return paths.staging(self.sidecar.source, self.sidecar.logical_date, *self.records.staged_as)


@dataclass(frozen=True)
class ParsedTable:
    versions: Versions  # its rows are in key order
    staging_paths: pl.Series  # of each row
    staging_inputs: dict[str, list[Sidecar]]  # also of the files that get no rows


@dataclass
class Parsed:
    tables: dict[Table, ParsedTable] = field(default_factory=dict)
    rejected: dict[int, TerminalError] = field(default_factory=dict)  # by sequence
    repeated_rows: int = 0


def parse(provider: Provider[Any], disk: Disk, sidecars: Sequence[Sidecar]) -> Parsed:
    """An object that fails gives no records at all, and does not hold up the others."""
    parsed, units = Parsed(), []
    for sidecar in sidecars:
        if sidecar.object_type in provider.parsed_types:
            try:
                units += [Unit(sidecar, records) for records in provider.parse(RawFile(disk, sidecar))]
            except (BadObjectError, DamagedRawError) as error:
                parsed.rejected[sidecar.sequence] = error

    while True:
        parsed.tables, parsed.repeated_rows = {}, 0
        faults: dict[int, str] = {}
        for table in provider.spec.tables:
            own = [unit for unit in units if unit.records.table is table]
            if not own:
                continue
            rows = _gather(table, own)
            repeats = rows.select(frames.same_as_previous([*table.key, SEQUENCE])).to_series()
            faults |= dict(_faults(table, rows, repeats))
            if repeats.any():
                parsed.repeated_rows += int(repeats.sum())
                rows = rows.filter(~repeats)
            parsed.tables[table] = _with_lineage(table, own, rows)
        if not faults:
            return parsed
        parsed.rejected |= {sequence: BadObjectError(reason) for sequence, reason in faults.items()}
        units = [unit for unit in units if unit.sidecar.sequence not in faults]


def _repeated(values: Sequence[int], parts: Sequence[Rows]) -> pl.Series:
    return pl.Series(np.repeat(np.array(values, np.int64), [len(part) for part in parts]))


def _stacked(table: Table, parts: Sequence[Rows]) -> pl.DataFrame:
    """Neighbours that are plain rows become one frame together."""
    dtypes, stack = {**frames.schema(table.columns), PART: pl.String()}, []
    for is_frame, group in groupby(parts, lambda part: isinstance(part, pl.DataFrame)):
        if is_frame:
            stack += [part for part in group if isinstance(part, pl.DataFrame)]
            continue
        rows = [row for part in group if not isinstance(part, pl.DataFrame) for row in part]
        given = {name: dtype for name, dtype in dtypes.items() if not rows or name in rows[0]}
        stack.append(pl.DataFrame({name: [row[name] for row in rows] for name in given}, given))
    return pl.concat(stack, how="diagonal_relaxed")


def _gather(table: Table, units: Sequence[Unit]) -> pl.DataFrame:
    parts = [unit.records.rows for unit in units]
    dtypes = frames.schema((*table.fields, AVAILABLE_AT))
    rows = _stacked(table, parts)
    rows = rows.select(*dtypes, *([PART] if PART in rows.columns else [])).cast(dtypes)
    rows = frames.with_plain_numbers(rows, table.fields).with_columns(
        _repeated(range(len(units)), parts).alias(_UNIT),
        _repeated([unit.sidecar.sequence for unit in units], parts).alias(SEQUENCE),
    )
    return frames.in_order(rows.rechunk(), (*table.key, SEQUENCE))


def _faults(table: Table, rows: pl.DataFrame, repeats: pl.Series) -> Iterator[tuple[int, str]]:
    """Whatever no store could take, so that one object never fails its whole batch."""
    checks: dict[str, pl.Expr] = {}
    if repeats.any():
        checks["two different rows"] = pl.lit(repeats) & ~frames.same_as_previous(names(table.values))
    for column in (*table.fields, AVAILABLE_AT):
        if not column.nullable and rows[column.name].null_count():
            checks[f"no {column.name}"] = pl.col(column.name).is_null()
        checks.update(_value_checks(table, column))
    for fault, flags in rows.select(**checks).to_dict().items():
        if flags.any():
            keys = pl.col(table.key).cast(pl.String)  # Python has no date for some that are at fault
            for sequence, *key in rows.filter(flags).unique(SEQUENCE).select(SEQUENCE, keys).rows():
                described = ", ".join(
                    f"{name} {str(each)[:60]}" for name, each in zip(table.key, key, strict=True)
                )
                yield sequence, f"It has {fault} for {described}."


def _value_checks(table: Table, column: Column) -> Iterator[tuple[str, pl.Expr]]:
    """Each fault that a value of this kind can have, in words and as a test."""
    name, value = column.name, pl.col(column.name)
    match column.kind:
        case Kind.TEXT:
            yield f"a NUL character in {name}", value.str.contains("\0", literal=True)
            if name in table.key:
                yield f"an overlong {name}", value.str.len_bytes() > _LONGEST_KEY_BYTES
        case Kind.FLOAT:
            yield f"a {name} that is no finite number", ~value.is_finite()
        case Kind.DATE:
            yield f"a {name} outside the years 1 to 9999", ~value.is_between(date.min, date.max)
        case Kind.INSTANT:
            first, last = (each.replace(tzinfo=UTC) for each in (datetime.min, datetime.max))  # noqa: DTZ901
            yield f"a {name} outside the years 1 to 9999", ~value.is_between(first, last)
        case Kind.NUMBER:
            whole, fraction = (20, 18) if table.parquet_dataset else (200, 200)
            is_number = value.str.contains(rf"^-?[0-9]{{1,{whole}}}(\.[0-9]{{1,{fraction}}})?$")
            yield f"a {name} that is no number of at most {whole}+{fraction} digits", ~is_number


def _with_lineage(table: Table, units: Sequence[Unit], rows: pl.DataFrame) -> ParsedTable:
    origins = pl.DataFrame(
        [
            (index, part, sidecar.source, link.run_id, link.raw_path, link.sha256, link.fetched_at)
            for index, sidecar in enumerate(unit.sidecar for unit in units)
            for part, link in [(None, sidecar.link), *(sidecar.parts.items() if PART in rows.columns else ())]
        ],
        {_UNIT: pl.Int64, PART: pl.String, **frames.schema(LINEAGE)},
        orient="row",
    )
    if PART in rows.columns:
        rows = rows.join(origins, on=[_UNIT, PART], how="left", nulls_equal=True, maintain_order="left")
    else:
        rows = rows.hstack(origins.drop(_UNIT, PART)[rows[_UNIT]])
    frames.require_lineage(rows, table.name)

    staging_paths = [unit.staging_path for unit in units]
    staging_inputs: dict[str, list[Sidecar]] = {}
    for path, unit in zip(staging_paths, units, strict=True):
        staging_inputs.setdefault(path, []).append(unit.sidecar)
    fills_only = pl.Series(FILLS_ONLY, [unit.sidecar.fills_only for unit in units]).gather(rows[_UNIT])
    return ParsedTable(
        Versions(rows.select(*names(table.columns), SEQUENCE, fills_only), _scopes(table, units)),
        pl.Series(STAGING_PATH, staging_paths).gather(rows[_UNIT]),
        staging_inputs,
    )


def _scopes(table: Table, units: Sequence[Unit]) -> pl.DataFrame | None:
    stating = [
        (unit.sidecar, unit.records.complete)
        for unit in units
        if unit.records.complete is not None and not unit.sidecar.fills_only
    ]
    if not stating:
        return None
    parts = [complete for _, complete in stating]
    scopes = _stacked(table, parts)
    scopes = scopes.cast(frames.schema(map(table.column, scopes.columns)))
    origins = pl.DataFrame(
        [(sidecar.sequence, sidecar.raw_path, sidecar.fetched_at) for sidecar, _ in stating],
        {SEQUENCE: pl.Int64, "raw_path": pl.String, "ingested_at": frames.INSTANT},
        orient="row",
    )
    return scopes.hstack(origins[_repeated(range(len(parts)), parts)])
