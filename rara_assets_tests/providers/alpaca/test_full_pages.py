import json
from datetime import UTC, date, datetime, timedelta

import pytest

from rara_assets.providers.alpaca.bar_parsing import read_bars
from rara_assets.providers.alpaca.bar_query import PAGE_BARS, BarQuery


@pytest.mark.parametrize("symbols", [("BIG",), ("A", "BIG", "Z")])
def test_a_symbols_bars_of_over_a_million_bytes_are_read(symbols):
    first = datetime(2026, 3, 2, 15, tzinfo=UTC)
    prices = dict.fromkeys(("o", "h", "l", "c", "vw"), 1234.5678)
    bars = [
        {"t": f"{first + timedelta(minutes=n):%Y-%m-%dT%H:%M:%SZ}", "v": n, "n": 1, **prices}
        for n in range(PAGE_BARS - 2)
    ]
    listed = {symbol: bars if symbol == "BIG" else bars[:1] for symbol in symbols}
    page = json.dumps({"bars": listed if len(symbols) > 1 else bars, "next_page_token": None}).encode()
    query = BarQuery(
        symbols=symbols, timeframe="1Min", feed="sip", asof=None, start=first.date(), end=date(2026, 3, 31)
    )
    assert len(page) > 1_100_000
    assert read_bars(page, query)[0].select("symbol", "volume").rows() == [
        (symbol, bar["v"]) for symbol, own in listed.items() for bar in own
    ]
