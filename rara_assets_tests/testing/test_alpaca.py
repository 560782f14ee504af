import json
from contextlib import contextmanager
from datetime import UTC, date, datetime

import httpx
import pytest

from rara_assets.testing.alpaca import AlpacaStandIn

BARS = "/v2/stocks/bars"


@contextmanager
def serving(server):
    keys = {"APCA-API-KEY-ID": server.key_id, "APCA-API-SECRET-KEY": server.secret_key}
    with server, httpx.Client(base_url=server.url, headers=keys, trust_env=False) as http:
        yield server, lambda path, **query: http.get(path, params=query)


@pytest.fixture
def alpaca():
    with serving(AlpacaStandIn.synthetic()) as pair:
        yield pair


def test_replies_equal_the_recordings(samples):
    def recorded(name):
        return json.loads((samples / f"alpaca/{name}.json").read_bytes())

    with serving(AlpacaStandIn.from_samples(samples / "alpaca")) as (_, get):
        query = {
            "start": "2020-11-02T00:00:00-05:00",
            "end": "2020-12-25",
            "limit": 10000,
            "timeframe": "1Min",
        }
        first = get("/v2/stocks/BYND/bars", **query).json()
        assert first["bars"] == recorded("minute.BYND.page1")["bars"]
        second = get("/v2/stocks/BYND/bars", **query, page_token=first["next_page_token"])
        assert second.json() == recorded("minute.BYND.page2")
        reply = get(BARS, symbols="NIO,AAPL", timeframe="1D", start="2021-10-13", end="2021-10-17")
        assert reply.json() == recorded("daily.multi.AAPL-NIO")
        assert get(BARS, symbols="TSLA", timeframe="1D").json() == recorded("empty.multi")
        assert get("/v2/stocks/TSLA/bars", timeframe="1D").json() == recorded("empty.single.null")
        assert get(BARS, symbols="A", timeframe="1D", end="2999-01-01").json() == recorded(
            "error.403.recent-sip"
        )
        actions = get("/v1/corporate-actions", start="2024-03-10", end="2024-03-14").json()[
            "corporate_actions"
        ]
        assert (
            actions["forward_splits"]
            == recorded("corporate-actions.2024-03")["corporate_actions"]["forward_splits"]
        )


def test_short_pages_add_up_to_the_whole(alpaca):
    server, get = alpaca
    query = {
        "symbols": "SYNAAB,SYNAAA,NONE",
        "timeframe": "1Day",
        "start": "2024-03-04",
        "end": "2024-03-15",
    }
    whole, joined = get(BARS, **query).json()["bars"], {}
    server.page_bars = 5
    while query.get("page_token", True):
        page = get(BARS, **query).json()
        query["page_token"] = page["next_page_token"]
        for symbol, bars in page["bars"].items():
            joined.setdefault(symbol, []).extend(bars)
    assert joined == whole
    assert [len(bars) for bars in whole.values()] == [10, 10]
    assert {bar["t"][11:13] for bar in whole["SYNAAA"]} == {"04", "05"}


def test_splits_renames_and_the_unfinished_bar(alpaca):
    server, get = alpaca

    def bars(symbol="SYNAAA", **query):
        return get(f"/v2/stocks/{symbol}/bars", timeframe="1D", start="2024-06-07", **query).json()["bars"]

    server.now = datetime(2024, 6, 10, 18, tzinfo=UTC)
    friday, unfinished = bars()
    assert 3.8 < friday["c"] / unfinished["c"] < 4.2
    server.now = datetime(2024, 6, 11, 1, tzinfo=UTC)
    assert bars()[0] == friday
    assert bars()[1]["v"] > unfinished["v"] > bars(feed="iex")[1]["v"]
    server.rename("SYNAAA", "SYNAAB", date(2024, 6, 10))
    assert (bars("SYNAAB")[0], len(bars("SYNAAB", asof="-"))) == (friday, 1)


def test_refusals(alpaca):
    server, get = alpaca
    server.rate_limit.requests = 2
    assert get(BARS, symbols="A,BF/B", timeframe="1D").json() == {"message": "invalid symbol: BF/B"}
    assert get(BARS, symbols="A", timeframe="1D").headers["x-ratelimit-remaining"] == "0"
    assert (get(BARS).status_code, server.rate_limit.exceeded) == (429, 1)
    server.secret_key = "another"
    assert get(BARS).status_code == 403
