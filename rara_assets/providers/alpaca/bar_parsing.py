"""A page of bars as columns."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date, time, timedelta
from functools import lru_cache

import msgspec
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.json
from numpy.typing import NDArray

from rara_assets.contracts import clock
from rara_assets.contracts.errors import BadObjectError
from rara_assets.contracts.frames import INSTANT
from rara_assets.providers.alpaca.bar_query import SESSION_END, BarQuery
from rara_assets.providers.alpaca.replies import Paged, decode
from rara_assets.providers.alpaca.spec import bars_table
from rara_assets.providers.alpaca.symbols import Symbols
from rara_assets.providers.alpaca.timeframes import minutes
from rara_assets.providers.port import Records
from rara_assets.storage.disk import Pieces, Spooled
from rara_assets.storage.raw_files import RawFile

_REQUIRED = {"t": "ts", "o": "open", "h": "high", "l": "low", "c": "close", "v": "volume"}
_NAMES = {**_REQUIRED, "n": "trade_count", "vw": "vwap"}
_TYPES = {**dict.fromkeys(_NAMES, pa.float64()), "t": pa.timestamp("us", "UTC"), "n": pa.int64()}
_OPTIONS = pyarrow.json.ParseOptions(
    explicit_schema=pa.schema({"bars": pa.list_(pa.struct(_TYPES))}),
    newlines_in_values=True,
    unexpected_field_behavior="ignore",
)
_FLOATS = [_NAMES[name] for name, kind in _TYPES.items() if kind == pa.float64()]
_MOST_WAITING = 1000  # pages, of under a megabyte each; those that prove duplicates stay until the run ends
_LONGEST_LINE_BYTES, _BARS_PER_LINE = 990_000, 1000
_AGAIN = "Sync again to replace it."


class Block(msgspec.Struct, frozen=True):
    """Some symbols over some days."""

    symbols: Symbols
    first: date
    last: date


class PageHint(msgspec.Struct, frozen=True, kw_only=True):
    page: int
    has_next: bool
    asof: date | None  # the same bytes for another company's symbol are another version
    whole: list[Block]  # every bar of these is on this page
    holidays: list[date]


class _Single(Paged):
    bars: msgspec.Raw
    symbol: str | None = None


class _Batch(Paged):
    bars: dict[str, msgspec.Raw] | None


BarsReply = _Single | _Batch


def reply_kind(query: BarQuery) -> type[BarsReply]:
    return _Batch if len(query.symbols) > 1 else _Single


def read_bars(content: bytes, query: BarQuery) -> pl.DataFrame:
    return bars_of(decode(content, reply_kind(query)), query)


def bars_of(reply: BarsReply, query: BarQuery) -> pl.DataFrame:
    """By symbol, as the pages run. Raises BadObjectError for whatever would keep the page from loading."""
    lists = _lists(reply, query)
    if strangers := lists.keys() - set(query.symbols):
        raise BadObjectError(f"It holds {min(strangers)[:40]!r}, which was not asked for. {_AGAIN}")
    short = [(owner, each) for owner, whole in enumerate(lists.values()) for each in _short_lists(whole)]
    lines = b"".join(piece for _, each in short for piece in (b'{"bars":', each, b"}\n")) or b"{}"
    try:
        reading = pyarrow.json.ReadOptions(use_threads=False, block_size=len(lines) + 1)
        listed = pyarrow.json.read_json(pa.py_buffer(lines), reading, _OPTIONS)["bars"].combine_chunks()
    except pa.ArrowException as error:
        raise BadObjectError(f"A bar cannot be read: {str(error)[:200]}. {_AGAIN}") from None
    owners = np.repeat([owner for owner, _ in short] or [0], np.diff(pl.Series(listed.offsets).to_numpy()))
    columns = dict(zip(_NAMES.values(), map(pl.Series, listed.flatten().flatten()), strict=True))
    if lacking := [name for name in _REQUIRED.values() if columns[name].has_nulls()]:
        raise BadObjectError(f"A bar has no {lacking[0]}. {_AGAIN}")
    # Each call to polars has a price that a page's few rows do not repay, so the rest is numpy's.
    if any(np.isfinite(columns[name].to_numpy()).sum() < columns[name].count() for name in _FLOATS):
        raise BadObjectError(f"A bar has a value that is no finite number. {_AGAIN}")
    stamps, midnights = columns["ts"].to_physical().to_numpy(), _midnights(query.start, query.end)
    days = midnights.searchsorted(stamps, "right") - 1
    if ((days < 0) | (days == len(midnights) - 1)).any():
        raise BadObjectError(f"It was asked for {query.start} to {query.end}, but holds other days. {_AGAIN}")
    symbols = pl.Series(list(lists), dtype=pl.String).to_frame()[owners].to_series()
    bars = pl.DataFrame({**columns, "symbol": symbols, "trading_date": np.datetime64(query.start) + days})
    if ((np.diff(owners) == 0) & (np.diff(days if query.is_daily else stamps) <= 0)).any():
        stamp = "trading_date" if query.is_daily else "ts"
        if bars.unique().select(pl.struct("symbol", stamp).is_duplicated().any()).item():
            raise BadObjectError(f"It has two different bars for one symbol and time. {_AGAIN}")
    return bars


def _each_day_at(wall_time: time, first: date, last: date) -> NDArray[np.int64]:
    days = clock.days_between(first, last)
    return np.array([int(clock.new_york_instant(day, wall_time).timestamp()) * 1_000_000 for day in days])


@lru_cache(maxsize=64)
def _midnights(first: date, last: date) -> NDArray[np.int64]:
    """Where each New York day begins and the last one ends, in microseconds."""
    return _each_day_at(time(), first, last + timedelta(1))


def _lists(reply: BarsReply, query: BarQuery) -> dict[str, msgspec.Raw]:
    if isinstance(reply, _Batch):
        by_symbol = reply.bars or {}
        return {symbol: by_symbol[symbol] for symbol in sorted(by_symbol)}  # JSON keys have no order
    return {reply.symbol or query.symbols[0]: reply.bars}


def _short_lists(bars: msgspec.Raw) -> list[msgspec.Raw] | list[bytes]:
    """Arrow refuses a line of over a million bytes, which a full page of one symbol can be."""
    if len(bars) <= _LONGEST_LINE_BYTES:
        return [bars]
    each = decode(bytes(bars), list[msgspec.Raw])
    return [b"[%b]" % b",".join(each[at : at + _BARS_PER_LINE]) for at in range(0, len(each), _BARS_PER_LINE)]


class ParsedPages:
    """Fetching has to read each page, and leaves the bars here so that loading need not read it again.

    They wait in the run's temporary files, since fetching can be far ahead.
    """

    def __init__(self) -> None:
        self._waiting: dict[tuple[str, BarQuery], Spooled] = {}

    def keep(
        self, sha256: str, query: BarQuery, bars: pl.DataFrame, spool: Callable[[Pieces], Spooled]
    ) -> None:
        if len(self._waiting) < _MOST_WAITING:
            self._waiting[sha256, query] = spool([bars.write_ipc_stream(None).getbuffer()])

    def read(self, raw: RawFile, query: BarQuery) -> pl.DataFrame:
        content = raw.read()  # the stored bytes are checked all the same
        if kept := self._waiting.pop((raw.sidecar.sha256, query), None):
            with suppress(FileNotFoundError):  # it was an earlier run's
                bars = pl.read_ipc_stream(kept.read())
                raw.disk.remove(kept.path)
                return bars
        return read_bars(content, query)


def bar_records(raw: RawFile, parsed: ParsedPages) -> Records:
    query, hint = BarQuery.of(raw.sidecar), msgspec.convert(raw.sidecar.parser_hint, PageHint)
    bars = parsed.read(raw, query)
    stamps = bars["ts"].to_physical().to_numpy()
    if query.is_daily:
        # A day's volume counts the extended hours too.
        closings = _each_day_at(SESSION_END, query.start, query.end)
        ends = closings[_midnights(query.start, query.end).searchsorted(stamps, "right") - 1]
    else:
        ends = stamps + minutes(query.timeframe) * 60_000_000
    kind = {"timeframe": pl.lit(query.timeframe), "feed": pl.lit(query.feed)}
    rows = bars.with_columns(
        **kind, symbol_asof=pl.lit(query.asof, pl.Date), available_at=pl.Series(ends).cast(INSTANT)
    )
    whole = _whole_days(query, hint).with_columns(**kind) if hint.whole else None
    return Records(bars_table(query.timeframe), rows, query.staged_as(hint.page), whole)


def _whole_days(query: BarQuery, hint: PageHint) -> pl.DataFrame:
    open_days = sorted({*query.weekdays()} - {*hint.holidays})
    days = [
        np.array([day for day in open_days if block.first <= day <= block.last], "datetime64[D]")
        for block in hint.whole
    ]
    pairs = list(zip(hint.whole, days, strict=True))
    symbols = pl.DataFrame({"symbol": [symbol for block in hint.whole for symbol in block.symbols]})
    owners = np.repeat(np.arange(symbols.height), [len(own) for block, own in pairs for _ in block.symbols])
    dates = np.concatenate([np.tile(own, len(block.symbols)) for block, own in pairs])
    return symbols[owners].hstack([pl.Series("trading_date", dates)])
