"""Recorded replies, byte for byte, against a plain reading of their JSON."""

import json
from datetime import date, datetime

from rara_assets.providers.alpaca.bar_parsing import read_bars
from rara_assets.providers.alpaca.bar_query import BarQuery

COLUMNS = {
    "o": "open",
    "h": "high",
    "l": "low",
    "c": "close",
    "v": "volume",
    "n": "trade_count",
    "vw": "vwap",
}


def test_every_value_is_kept(samples):
    kinds = ("daily", "minute", "5min", "empty")
    files = [file for kind in kinds for file in samples.glob(f"alpaca/{kind}.*.json")]
    assert len(files) == 13
    for file in files:
        reply = json.loads(file.read_bytes())
        lists = {reply["symbol"]: reply["bars"] or []} if "symbol" in reply else reply["bars"]
        query = BarQuery(
            symbols=(*lists,) if "symbol" in reply else (*lists, "ZA", "ZB"),
            timeframe="1D" if file.name.startswith("daily") else "1Min",
            feed="sip",
            asof=None,
            start=date(2016, 1, 4),
            end=date(2026, 12, 31),
        )
        assert read_bars(file.read_bytes(), query)[0].select("symbol", "ts", *COLUMNS.values()).rows() == [
            (symbol, datetime.fromisoformat(bar["t"]), *map(bar.get, COLUMNS))
            for symbol, bars in lists.items()
            for bar in bars
        ], file.name
