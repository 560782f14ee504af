"""One read into pandas: READER HOME TABLE FILTERS REPORT. The report has the read's own times and a sum.

Imports and a first, tiny read are left out of those times, as a notebook pays for them once.
"""

import json
import sys
import time
from datetime import date
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.dataset

reader, home, table, spelled, report = sys.argv[1:]
filters = {
    name: date.fromisoformat(value) if name in ("trading_date", "period_end") else value
    for name, value in json.loads(spelled).items()
}
BARS, FACTS = f"{home}/data/parquet/market_bars_daily", f"{home}/facts.parquet"
PERIOD = ["cik", "taxonomy", "concept", "unit", "period_start", "period_end"]


def with_rara():
    lake, day = rara_assets.open(home), filters.get("trading_date") or filters.get("period_end")
    if table == "bars":
        return lake.bars(filters.get("symbol"), day, day)
    return lake.facts(filters.get("cik"), filters.get("concept"), day, day)


def with_pandas():
    tests = [(name, "==", value) for name, value in filters.items()] or None
    if table == "bars":
        hive = pyarrow.dataset.partitioning(pa.schema({"trading_date": pa.date32()}), flavor="hive")
        return pd.read_parquet(BARS, filters=tests, partitioning=hive)
    return pd.read_parquet(FACTS, filters=tests).sort_values("filed").drop_duplicates(PERIOD, keep="last")


def with_polars():
    if table == "bars":
        return pl.scan_parquet(BARS).filter(True, **filters).collect().to_pandas()
    found = pl.scan_parquet(FACTS).filter(True, **filters)
    return found.sort("filed").unique(PERIOD, keep="last").collect().to_pandas()


def with_duckdb():
    where = " AND ".join(["true", *(f"{name} = '{value}'" for name, value in filters.items())])
    if table == "bars":
        return duckdb.sql(f"FROM read_parquet('{BARS}/*/*.parquet') WHERE {where}").df()
    latest = f"row_number() OVER (PARTITION BY {', '.join(PERIOD)} ORDER BY filed DESC) = 1"
    return duckdb.sql(f"FROM '{FACTS}' WHERE {where} QUALIFY {latest}").df()


pa.table({"a": ["b"]}).to_pandas()
if reader == "rara":
    import rara_assets

    rara_assets.open(home)
elif reader == "polars":
    import polars as pl
elif reader == "duckdb":
    import duckdb

    duckdb.sql("SELECT 1").df()

started, cpu = time.perf_counter(), time.process_time()
frame = globals()[f"with_{reader}"]()
seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
total = frame["volume" if table == "bars" else "value"].sum()
Path(report).write_text(json.dumps([seconds, cpu, len(frame), int(total)]))
