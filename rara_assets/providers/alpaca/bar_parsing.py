"""A page of bars as columns."""

from datetime import date, timedelta

import msgspec
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.json

from rara_assets.contracts import clock
from rara_assets.contracts.errors import BadObjectError
from rara_assets.contracts.frames import INSTANT
from rara_assets.providers.alpaca.bar_query import SESSION_END, BarQuery
from rara_assets.providers.alpaca.replies import decode
from rara_assets.providers.alpaca.spec import bars_table
from rara_assets.providers.alpaca.symbols import Symbols
from rara_assets.providers.alpaca.timeframes import minutes
from rara_assets.providers.port import Records
from rara_assets.storage.raw_files import RawFile

_REQUIRED = {"t": "ts", "o": "open", "h": "high", "l": "low", "c": "close", "v": "volume"}
_NAMES = {**_REQUIRED, "n": "trade_count", "vw": "vwap"}
_TYPES = {**dict.fromkeys(_NAMES, pa.float64()), "t": pa.timestamp("us", "UTC"), "n": pa.int64()}
_OPTIONS = pyarrow.json.ParseOptions(
    explicit_schema=pa.schema({"bars": pa.list_(pa.struct(_TYPES))}),
    newlines_in_values=True,
    unexpected_field_behavior="ignore",
)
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


class _Single(msgspec.Struct):
    bars: msgspec.Raw
    next_page_token: str | None
    symbol: str | None = None


class _Batch(msgspec.Struct):
    bars: dict[str, msgspec.Raw] | None
    next_page_token: str | None


def read_bars(content: bytes, query: BarQuery) -> pl.DataFrame:
    """In the page's order. Raises BadObjectError for whatever would keep the page from loading."""
    lists = _lists(content, query)
    if strangers := lists.keys() - set(query.symbols):
        raise BadObjectError(f"It holds {min(strangers)[:40]!r}, which was not asked for. {_AGAIN}")
    lines = b"".join(piece for each in lists.values() for piece in (b'{"bars":', each, b"}\n")) or b"{}"
    try:
        reading = pyarrow.json.ReadOptions(use_threads=False, block_size=len(lines) + 1)
        listed = pyarrow.json.read_json(pa.py_buffer(lines), reading, _OPTIONS)["bars"].combine_chunks()
    except pa.ArrowException as error:
        raise BadObjectError(f"A bar cannot be read: {str(error)[:200]}. {_AGAIN}") from None
    owners = np.repeat(np.arange(len(listed)), np.diff(pl.Series(listed.offsets).to_numpy()))
    bars = pl.DataFrame(dict(zip(_NAMES.values(), listed.flatten().flatten(), strict=True))).with_columns(
        symbol=pl.Series(list(lists), dtype=pl.String).gather(owners),
        trading_date=pl.col("ts").dt.convert_time_zone(clock.NEW_YORK.key).dt.date(),
    )
    _check(bars, query)
    return bars


def _lists(content: bytes, query: BarQuery) -> dict[str, msgspec.Raw]:
    if len(query.symbols) > 1:
        return decode(content, _Batch).bars or {}
    reply = decode(content, _Single)
    return {reply.symbol or query.symbols[0]: reply.bars}


def _check(bars: pl.DataFrame, query: BarQuery) -> None:
    if lacking := [name for name in _REQUIRED.values() if bars[name].has_nulls()]:
        raise BadObjectError(f"A bar has no {lacking[0]}. {_AGAIN}")
    numbers = pl.col("open", "high", "low", "close", "volume", "vwap")
    if not bars.select(pl.all_horizontal(numbers.is_finite().all())).item():
        raise BadObjectError(f"A bar has a value that is no finite number. {_AGAIN}")
    if not bars["trading_date"].is_between(query.start, query.end).all():
        raise BadObjectError(f"It was asked for {query.start} to {query.end}, but holds other days. {_AGAIN}")
    stamp = pl.col("trading_date" if query.is_daily else "ts")
    same_symbol = pl.col("symbol") == pl.col("symbol").shift()
    if bars.select((same_symbol & (stamp <= stamp.shift())).any()).item():
        distinct = bars.unique()
        if distinct.select(pl.struct("symbol", stamp).is_duplicated().any()).item():
            raise BadObjectError(f"It has two different bars for one symbol and time. {_AGAIN}")


def bar_records(raw: RawFile) -> Records:
    query, hint = BarQuery.of(raw.sidecar), msgspec.convert(raw.sidecar.parser_hint, PageHint)
    if query.is_daily:
        # A day's volume counts the extended hours too.
        closing = pl.col("trading_date").dt.combine(SESSION_END).dt.replace_time_zone(clock.NEW_YORK.key)
        end = closing.dt.convert_time_zone("UTC")
    else:
        end = pl.col("ts") + timedelta(minutes=minutes(query.timeframe))
    kind = {"timeframe": pl.lit(query.timeframe), "feed": pl.lit(query.feed)}
    rows = read_bars(raw.read(), query).with_columns(
        **kind, symbol_asof=pl.lit(query.asof, pl.Date), available_at=end.cast(INSTANT)
    )
    open_days = [day for day in query.weekdays() if day not in hint.holidays]
    blocks = [
        pl.DataFrame({"symbol": block.symbols}).join(
            pl.Series(
                "trading_date", [d for d in open_days if block.first <= d <= block.last], pl.Date
            ).to_frame(),
            how="cross",
        )
        for block in hint.whole
    ]
    whole = pl.concat(blocks).with_columns(**kind) if blocks else None
    return Records(bars_table(query.timeframe), rows, query.staged_as(hint.page), whole)
