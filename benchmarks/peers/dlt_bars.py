"""Pages of minute bars into Delta by date and symbol, dlt at its best: Arrow in, parsed on both cores."""

import hashlib
import os
import sys
from datetime import UTC, date, datetime, timedelta
from itertools import groupby
from pathlib import Path

os.environ |= {
    "RUNTIME__DLTHUB_TELEMETRY": "false",
    "EXTRACT__WORKERS": "2",
    "DATA_WRITER__BUFFER_MAX_ITEMS": "100000",
}

import dlt
import msgspec
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

NAMES = {"t": "ts", "o": "open", "h": "high", "l": "low", "c": "close", "v": "volume"}
NAMES |= {"n": "trade_count", "vw": "vwap"}
TYPES = {**dict.fromkeys(NAMES, pa.float64()), "t": pa.timestamp("us", "UTC"), "n": pa.int64()}
PARSING = pyarrow.json.ParseOptions(pa.schema({"bars": pa.list_(pa.struct(TYPES))}))


class Page(msgspec.Struct):
    bars: dict[str, msgspec.Raw]


@dlt.defer
def read(file: Path) -> pa.Table:
    content = file.read_bytes()
    lists = msgspec.json.decode(content, type=Page).bars
    lines = b"".join(piece for each in lists.values() for piece in (b'{"bars":', each, b"}\n"))
    reading = pyarrow.json.ReadOptions(use_threads=False, block_size=len(lines) + 1)
    listed = pyarrow.json.read_json(pa.py_buffer(lines), reading, PARSING)["bars"].combine_chunks()
    columns = dict(zip(NAMES.values(), listed.flatten().flatten(), strict=True))
    columns["trading_date"] = columns["ts"].cast(pa.timestamp("us", "America/New_York")).cast(pa.date32())
    columns["symbol"] = pa.array(list(lists)).take(listed.value_parent_indices())
    columns["available_at"] = pc.add(columns["ts"], timedelta(minutes=1))
    constants = {
        "timeframe": "1Min",
        "feed": "sip",
        "symbol_asof": date(2026, 1, 2),
        "source": "alpaca",
        "run_id": "2026-03-12T21:05:14Z_alpaca_bars_backfill_001",
        "raw_path": f"data/raw/alpaca/2026-03-12/intraday/1Min/{file.name}",
        "raw_sha256": hashlib.sha256(content).hexdigest(),
        "ingested_at": datetime.now(UTC),
    }
    return pa.table(columns | {name: pa.repeat(each, len(columns["ts"])) for name, each in constants.items()})


def main(folder: str, pages: str, daily: str = "") -> None:
    """Delta keeps every partition of a load open, so a load for each day needs far less memory."""
    destination = dlt.destinations.filesystem(f"{folder}/lake")
    pipeline = dlt.pipeline("peer_bars", folder, destination=destination, dataset_name="peer")
    for _, files in groupby(sorted(Path(pages).iterdir()), lambda file: daily and file.name[:10]):
        resource = dlt.resource(
            (read(file) for file in files),
            name="market_bars_intraday",
            table_format="delta",
            write_disposition="append",
            columns={"trading_date": {"partition": True}, "symbol": {"partition": True}},
        )
        pipeline.run(resource)


main(*sys.argv[1:])
