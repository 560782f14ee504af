"""Gives the peers each file as an Arrow table with RARA's columns and types, as fast as we know how."""

import hashlib
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

_VOLUME = pa.decimal128(20, 6)
_FINRA_COLUMNS = {
    "trade_date": pa.timestamp("s"),
    "symbol": pa.string(),
    "short_volume": _VOLUME,
    "short_exempt_volume": _VOLUME,
    "total_volume": _VOLUME,
    "market": pa.string(),
}


def _with_lineage(table: pa.Table, file: Path, content: bytes, **constants: object) -> pa.Table:
    constants |= {
        "available_at": datetime.now(UTC),
        "run_id": "2026-03-12T21:05:14Z_finra_short_volume_backfill_001",
        "raw_path": f"data/raw/source/2026-03-12/scope/{file.name}",
        "raw_sha256": hashlib.sha256(content).hexdigest(),
        "ingested_at": datetime.now(UTC),
    }
    for name, value in constants.items():
        table = table.append_column(name, pa.repeat(value, table.num_rows))
    return table


def short_volume(file: Path) -> pa.Table:
    content = file.read_bytes()
    table = pyarrow.csv.read_csv(
        pa.BufferReader(content[: content.rstrip().rfind(b"\n") + 1]),
        pyarrow.csv.ReadOptions(column_names=list(_FINRA_COLUMNS), skip_rows=1),
        pyarrow.csv.ParseOptions(delimiter="|"),
        pyarrow.csv.ConvertOptions(column_types=_FINRA_COLUMNS, timestamp_parsers=["%Y%m%d"]),
    )
    ratio = pc.divide(table["short_volume"].cast(pa.float64()), table["total_volume"].cast(pa.float64()))
    table = table.set_column(0, "trade_date", table["trade_date"].cast(pa.date32()))
    table = table.append_column("short_volume_ratio", ratio)
    return _with_lineage(table, file, content, facility="CNMS", source="finra")


class _Fact(msgspec.Struct, gc=False, kw_only=True):
    start: str | None = None
    end: str
    val: msgspec.Raw
    accn: str
    fy: int | None = None
    fp: str | None = None
    form: str | None = None
    filed: str
    frame: str | None = None


class _Concept(msgspec.Struct):
    units: dict[str, list[_Fact]]


class _Company(msgspec.Struct):
    cik: int
    facts: dict[str, dict[str, _Concept]]


def facts(file: Path) -> pa.Table:
    content = file.read_bytes()
    company = msgspec.json.decode(content, type=_Company)
    taxonomies, concepts, units, found = [], [], [], []
    for taxonomy, described in company.facts.items():
        for concept, each in described.items():
            for unit, members in each.units.items():
                taxonomies += [taxonomy] * len(members)
                concepts += [concept] * len(members)
                units += [unit] * len(members)
                found += members

    def text(values: list[str | None]) -> pa.Array:
        return pa.array(values, pa.string())

    table = pa.table(
        {
            "taxonomy": text(taxonomies),
            "concept": text(concepts),
            "unit": text(units),
            "period_start": text([fact.start for fact in found]).cast(pa.date32()),
            "period_end": text([fact.end for fact in found]).cast(pa.date32()),
            "accession": text([fact.accn for fact in found]),
            "value": text(b" ".join([fact.val for fact in found]).decode().split()).cast(
                pa.decimal128(38, 9)
            ),
            "fy": pa.array([fact.fy for fact in found], pa.int64()),
            "fp": text([fact.fp for fact in found]),
            "form": text([fact.form for fact in found]),
            "filed": text([fact.filed for fact in found]).cast(pa.date32()),
            "frame": text([fact.frame for fact in found]),
        }
    )
    return _with_lineage(table, file, content, cik=f"{company.cik:010}", source="sec")


READERS = {"short_sale_volume_daily": short_volume, "xbrl_facts": facts}
KEYS = {
    "short_sale_volume_daily": ("trade_date", "symbol", "facility"),
    "xbrl_facts": ("cik", "taxonomy", "concept", "unit", "period_start", "period_end", "accession"),
}
