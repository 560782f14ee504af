"""Why a day has no rows."""

import json
from datetime import datetime

import time_machine

from rara_assets.contracts import clock
from rara_assets.testing.alpaca import AlpacaStandIn
from rara_assets_tests.research.conftest import market  # noqa: F401


def bar(day):
    return {"t": f"2026-03-{day:02}T04:00:00Z", "o": 1, "h": 1, "l": 1, "c": 1, "v": 1, "n": 1, "vw": 1}


def test_closed_not_listed_not_yet_published_and_missing_are_told_apart(home):
    def follow(*symbols):
        home.configure(
            f'[alpaca]\nsymbols = {json.dumps(symbols)}\nstart = 2026-03-09\nbase_url = "{alpaca.url}"\n'
            "requests_per_second = 1000\n",
            APCA_API_KEY_ID=alpaca.key_id,
            APCA_API_SECRET_KEY=alpaca.secret_key,
        )

    with (
        time_machine.travel(datetime(2026, 3, 17, 12, tzinfo=clock.NEW_YORK).timestamp()),
        AlpacaStandIn() as alpaca,
    ):
        for symbol, days in {
            "OLD": (9, 10, 11, 12, 13, 16),
            "IPO": (12, 16),
            "LATE": (9, 10, 11, 12, 13, 16),
        }.items():
            alpaca.add_bars(symbol, "1Day", [*map(bar, days)])
        follow("OLD", "IPO", "LATE")
        home.backfill("alpaca", "2026-03-12", "2026-03-16")
        follow("OLD", "IPO")
        home.backfill("alpaca", "2026-03-09", "2026-03-11")
        follow("OLD", "IPO", "LATE")

        (status,) = home.json("status")
        days = status["days"]
        assert (status["behind"], days["closed_days"], days["not_yet_published"]) == (None, 2, ["2026-03-17"])
        assert [
            (each["name"], each["missing"], each["not_listed_days"], each["no_trade_days"])
            for each in days["entities"]
        ] == [("IPO", [], 3, 1), ("LATE", [["2026-03-09", "2026-03-11"]], 0, 0)]
        shown = home.rara("status").stdout
        assert "Missing: 1D bars of LATE for 3 days in 2026-03-09 to 2026-03-11." in shown
        assert "Not listed: IPO (1D bars) 3 days." in shown

        alpaca.requests.clear()
        home.rara("sync", "alpaca")
        asked = [each for each in alpaca.requests if each.path.endswith("/bars")]
        assert sorted((each.path, each.query["start"][:10]) for each in asked) == [
            ("/v2/stocks/IPO/bars", "2026-03-09"),  # an empty reply is asked for once more
            ("/v2/stocks/LATE/bars", "2026-03-09"),
        ]
        assert home.json("status")[0]["days"]["missing"] == []
        assert home.json("sync", "alpaca")[0]["run_id"] is None


def test_intraday_days_are_counted_for_each_symbol(market):  # noqa: F811
    market.configure(["AAA", "BBB"], timeframes=["1Min"], start="2026-03-09")
    for symbol, days in {"AAA": (9, 10, 11, 12), "BBB": (10, 12)}.items():
        market.alpaca.add_bars(
            symbol, "1Min", [bar(day) | {"t": f"2026-03-{day:02}T15:00:00Z"} for day in days]
        )
    with time_machine.travel(datetime(2026, 3, 13, 12, tzinfo=clock.NEW_YORK).timestamp()):
        market.load("alpaca", "2026-03-09", "2026-03-12")
        (days,) = (each["days"] for each in market.home.json("status") if each["source"] == "alpaca")
    assert [(each["name"], each["not_listed_days"], each["no_trade_days"]) for each in days["entities"]] == [
        ("BBB", 1, 1)
    ]
