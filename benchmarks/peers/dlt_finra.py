"""FINRA files into a keyed table, dlt at its best: Arrow in, the Parquet loader, no deduplication pass."""

import hashlib
import os
import sys
from datetime import UTC, datetime
from pathlib import Path

os.environ |= {
    "RUNTIME__DLTHUB_TELEMETRY": "false",
    "DATA_WRITER__FILE_MAX_ITEMS": "400000",  # several files load side by side
    "LOAD__WORKERS": "2",
}

import dlt
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

VOLUME = pa.decimal128(20, 6)
COLUMNS = {
    "trade_date": pa.timestamp("s"),
    "symbol": pa.string(),
    "short_volume": VOLUME,
    "short_exempt_volume": VOLUME,
    "total_volume": VOLUME,
    "market": pa.string(),
}
KEY = ("trade_date", "symbol", "facility")


def read(file: Path) -> pa.Table:
    content = file.read_bytes()
    table = pyarrow.csv.read_csv(
        pa.BufferReader(content[: content.rstrip().rfind(b"\n") + 1]),
        pyarrow.csv.ReadOptions(column_names=list(COLUMNS), skip_rows=1),
        pyarrow.csv.ParseOptions(delimiter="|"),
        pyarrow.csv.ConvertOptions(column_types=COLUMNS, timestamp_parsers=["%Y%m%d"]),
    )
    ratio = pc.divide(table["short_volume"].cast(pa.float64()), table["total_volume"].cast(pa.float64()))
    table = table.set_column(0, "trade_date", table["trade_date"].cast(pa.date32()))
    table = table.append_column("short_volume_ratio", ratio)
    constants = {
        "facility": "CNMS",
        "available_at": datetime.now(UTC),
        "source": "finra",
        "run_id": "2026-03-12T21:05:14Z_finra_short_volume_backfill_001",
        "raw_path": f"data/raw/finra/2026-03-12/short_volume/{file.stem[-10:]}.txt",
        "raw_sha256": hashlib.sha256(content).hexdigest(),
        "ingested_at": datetime.now(UTC),
    }
    for name, value in constants.items():
        table = table.append_column(name, pa.repeat(value, table.num_rows))
    return table


def main(url: str, folder: str, files: str, create: str = "") -> None:
    paths = sorted(Path(files).iterdir())
    destination = dlt.destinations.postgres(libpq_form(url))
    pipeline = dlt.pipeline("peer_finra", folder, destination=destination, dataset_name="peer")
    resource = dlt.resource(
        [read(paths[0]).slice(0, 1)] if create else (read(path) for path in paths),
        name="short_sale_volume_daily",
        primary_key=KEY,
        write_disposition={"disposition": "merge", "strategy": "delete-insert", "deduplicated": True},
    )
    pipeline.run(resource, loader_file_format="parquet")
    if create:
        with pipeline.sql_client() as client:
            client.execute_sql("TRUNCATE short_sale_volume_daily")
            client.execute_sql(f"ALTER TABLE short_sale_volume_daily ADD PRIMARY KEY ({', '.join(KEY)})")


def libpq_form(url: str) -> str:
    """dlt insists on a host and a password, which the `host` parameter and a socket then overrule."""
    return url.replace("rara@/", "rara:unused@localhost/")


main(*sys.argv[1:])
