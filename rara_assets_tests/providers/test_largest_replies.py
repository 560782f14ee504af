"""Replies as large as the real providers send, from the request to the stored rows."""

import json
from datetime import date, timedelta

import polars as pl

from rara_assets.contracts import clock
from rara_assets.testing.alpaca import AlpacaStandIn
from rara_assets.testing.fred import FredStandIn
from rara_assets.testing.sec import SecStandIn
from rara_assets.testing.server import Reply
from rara_assets.testing.synthetic.alpaca import synthetic_symbols
from rara_assets.testing.synthetic.fred import SyntheticSeries
from rara_assets.testing.synthetic.sec import FiledDocument, synthetic_company
from rara_assets_tests.providers.alpaca.conftest import Desk
from rara_assets_tests.providers.fred.conftest import Trial
from rara_assets_tests.providers.sec.scenario import CIK, filing, poll, turn_on


def test_full_alpaca_pages_of_a_thousand_symbols(home):
    symbols = [symbol[2:] for symbol in synthetic_symbols(1000)]
    with AlpacaStandIn.synthetic(symbols[:1]) as server:
        desk = Desk(home, server)
        desk.configure(symbols)
        days = [day for day in clock.days_between(date(2026, 3, 16), date(2026, 3, 27)) if day.weekday() < 5]
        prices = dict.fromkeys(("o", "h", "l", "c", "vw"), 612_345.678901)
        bars = [{"t": f"{day}T04:00:00Z", "v": 5 * 10**9, "n": 3 * 10**9, **prices} for day in days]
        page = json.dumps({"bars": dict.fromkeys(symbols, bars), "next_page_token": None}).encode()
        assert len(page) > 1_500_000
        server.reply_next(Reply(page), path="/bars")
        desk.backfill(days[0], days[-1])
    totals = desk.read().select(pl.len(), pl.col("volume", "trade_count").sum())
    assert totals.row(0) == (10_000, 5 * 10**13, 3 * 10**13)


def test_a_fred_series_past_one_full_page(home):
    days = clock.days_between(date(1954, 7, 1), date(2019, 12, 31))
    releases = {
        date(2020, 1, 2) + timedelta(number): {str(day): f"{number}.25" for day in days}
        for number in range(5)
    }
    with FredStandIn() as server:
        server.add_series(SyntheticSeries("BIG", "Big", "Daily, 7-Day", "Percent", releases))
        Trial(home, server, ["BIG"]).poll()
    assert [each.query["offset"] for each in server.requests if "offset" in each.query] == ["100000"]
    assert home.value("SELECT count(*) FROM macro_series_vintages") == 5 * len(days)
    assert home.value("SELECT sum(value) FROM macro_series_observations") == 4.25 * len(days)


def test_a_filing_of_many_exhibits_and_parties_and_the_facts_of_a_bank(home):
    exhibits = [FiledDocument("EX-33", f"{n}.htm", b"<html>%d</html>\n" % n) for n in range(1200)]
    parties = [("FILER", CIK + number, f"Subsidiary {number}") for number in range(400)]
    with SecStandIn() as server:
        server.add_filing(filing(1, form="10-K", parties=parties, more=exhibits))
        server.facts[CIK] = synthetic_company(years=range(2009, 2026), concepts=2500).facts
        assert len(server.facts[CIK]) > 10_000_000
        turn_on(home, server, companies=[CIK])
        assert poll(home).status == "completed"
    tables = ("document_artifacts", "document_parties", "xbrl_facts")
    assert [home.value(f"SELECT count(*) FROM {table}") for table in tables] == [1201, 400, 33 * 2500]
