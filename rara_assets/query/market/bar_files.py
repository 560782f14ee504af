"""The point-in-time rule for bars, which are in Parquet only. The rule for all other tables is in SQL."""

import os
from collections.abc import Collection
from datetime import date

import polars as pl

from rara_assets.contracts import clock, paths
from rara_assets.contracts.tables import Column, Table, names
from rara_assets.providers.alpaca.spec import DAILY_BARS, bars_table
from rara_assets.query.market.clocks import Days
from rara_assets.query.market.reading import Reading
from rara_assets.query.parquet_rows import FILE, read_files


def known_bars(
    reading: Reading, symbols: Collection[str] | None, days: Days, timeframe: str, feed: str, *, lineage: bool
) -> pl.DataFrame:
    """In the order of time and symbol, each with its file. Lineage is a quarter of the work."""
    table, as_of, ingested_by = bars_table(timeframe), reading.clocks.as_of, reading.clocks.ingested_by
    wanted = []
    if table is not DAILY_BARS:
        wanted.append(pl.col("timeframe") == timeframe)
    elif symbols is not None:
        symbol = pl.col("symbol")
        wanted.append(symbol == min(symbols) if len(symbols) == 1 else symbol.is_in(list(symbols)))
    ended = []
    if as_of:
        days = Days(days.first, min(days.last, as_of.astimezone(clock.NEW_YORK).date()))
        wanted.append(pl.col("available_at") <= as_of)
        ended.append(pl.col("available_until") <= as_of)
    if ingested_by:
        wanted.append(pl.col("ingested_at") <= ingested_by)
        ended.append(pl.col("superseded_at") <= ingested_by)

    def read(dataset: str, columns: tuple[Column, ...]) -> pl.DataFrame:
        files = _files(reading, table, dataset, symbols, days)
        rows = read_files(reading.home, table, columns, files, wanted)
        # Most homes hold one feed, and a filter that keeps every row still copies it.
        return rows if (is_feed := rows["feed"] == feed).all() else rows.filter(is_feed)

    bars = read(str(table.parquet_dataset), table.columns if lineage or ended else table.fields)
    # A sync replaces history first and this reads it last, so a bar can be met twice but never missed.
    if ended and (history := read(table.history_dataset, table.history_columns)).height:
        bars = bars.join(history, on=[*table.key, "ingested_at", "raw_path"], how="anti")
        holding = history.filter(~pl.all_horizontal(ended)).select(*names(table.columns), FILE)
        bars = pl.concat([bars, holding])
    ts, symbol = pl.col("ts"), pl.col("symbol")
    is_out_of_order = (ts < ts.shift()) | ((ts == ts.shift()) & (symbol < symbol.shift()))
    return bars.sort("ts", "symbol") if bars.select(is_out_of_order.any()).item() else bars


def latest_symbols(reading: Reading, timeframe: str) -> list[str]:
    """Those of the last day that is held."""
    table = bars_table(timeframe)
    folder = f"{reading.home.root}/{paths.parquet_folder(str(table.parquet_dataset))}"
    days = [f"{folder}/{name}" for name in _listing(folder) if name.startswith("trading_date=")][-1:]
    if table is DAILY_BARS:
        return read_files(reading.home, table, (table.column("symbol"),), _files_in(days))["symbol"].to_list()
    return [paths.unescape(name.removeprefix("symbol=")) for day in days for name in _listing(day)]


def _files(
    reading: Reading, table: Table, dataset: str, symbols: Collection[str] | None, days: Days
) -> list[str]:
    """By folder name alone, as text: a Path for each of thousands of folders costs more than the read."""
    folder = f"{reading.home.root}/{paths.parquet_folder(dataset)}"
    first, last = (f"trading_date={date.isoformat(day)}" for day in (days.first, days.last))
    folders = [f"{folder}/{name}" for name in _listing(folder) if first <= name <= last]
    if "symbol" in table.partition_by:
        wanted = {f"symbol={paths.escape(symbol)}" for symbol in symbols or ()}
        folders = [
            f"{day}/{name}"
            for day in folders
            for name in _listing(day)
            if (name.startswith("symbol=") if symbols is None else name in wanted)
        ]
    return _files_in(folders)


def _files_in(folders: list[str]) -> list[str]:
    return list(filter(os.path.isfile, (f"{each}/{paths.PARQUET_FILE}" for each in folders)))


def _listing(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))  # noqa: PTH208
    except (FileNotFoundError, NotADirectoryError):
        return []
