"""Reads by old tickers, new tickers and CIKs, across renames and reused tickers."""

import json
from datetime import date

import pytest

from rara_assets import RaraWarning
from rara_assets.contracts import clock
from rara_assets.providers.tickers import Era, Renames
from rara_assets_tests.research.conftest import CIK

pytestmark = [
    pytest.mark.filterwarnings("error::rara_assets.RaraWarning"),
    pytest.mark.filterwarnings("ignore:Ticker history is unknown"),
]
DAYS = MON, TUE, WED, THU = "2023-03-06", "2023-03-07", "2023-03-08", "2023-03-09"


def list_as(market, ticker, accepted="2023-02-01 09:00"):
    market.file(accepted, ("Assets", None, "2022-12-31", 5), ticker=ticker)
    market.load("sec")


@pytest.fixture
def meta(market):
    """FB became META after a fund had given that ticker up, and the home lists the tickers of before."""
    market.alpaca.rename("META", "METV", date(2022, 1, 31))
    market.alpaca.rename("FB", "META", date(2022, 6, 9))
    market.closes("META", {MON: 180, TUE: 181})
    market.closes("METV", {MON: 8, TUE: 9})
    market.configure(["FB", "META"], asof="2021-12-31")
    market.load("alpaca", MON, TUE)
    list_as(market, "META")
    return market


def test_a_cik_finds_its_company_under_an_old_ticker(meta):
    lake = meta.lake
    for name in (CIK, "FB"):
        assert list(lake.bars(name).close) == [180, 181]
        assert list(lake.panel(name, MON, TUE, facts="Assets").Assets) == [5, 5]
    assert list(lake.bars("META").close) == list(lake.bars("METV").close) == [8, 9]
    assert list(lake.bars("META", as_of=TUE).close) == [180, 181]
    assert lake.bars([CIK, "META"], MON, MON)[["symbol", "close"]].values.tolist() == [
        ["FB", 180],
        ["META", 8],
    ]
    with pytest.warns(RaraWarning, match="lacks META"):  # the fund's prices never meet Meta's facts
        assert lake.panel("META", MON, TUE, facts="Assets").Assets.isna().all()
    assert list(lake.facts(["FB", "META"]).value) == [5, 5] and len(lake.filings("FB")) == 1


@pytest.mark.parametrize("symbols", [["FB", "META"], ["META"]])
def test_a_new_asof_is_no_public_correction(meta, symbols):
    before = clock.now()
    meta.configure(symbols, asof="2026-06-30")
    meta.home.backfill("alpaca", MON, TUE, refetch=True)
    meta.closes("META", {TUE: 182})
    meta.home.backfill("alpaca", MON, TUE, refetch=True)
    lake = meta.lake
    assert list(lake.bars("META").close) == [180, 182]
    assert list(lake.bars("META", as_of=TUE).close) == [180, 181]
    assert list(lake.bars(as_of=TUE).query("symbol == 'META'").close) == [180, 181]
    assert list(lake.bars(as_of=TUE, ingested_by=before).query("symbol == 'META'").close) == [8, 9]


@pytest.mark.parametrize("is_known_to_alpaca", [True, False])
def test_a_cik_keeps_its_bars_after_a_rename(market, is_known_to_alpaca):
    market.closes("AAA", {MON: 1, TUE: 2})
    market.load("alpaca", MON, TUE)
    list_as(market, "AAA")
    before = market.lake.bars(CIK)
    if is_known_to_alpaca:
        market.alpaca.rename("AAA", "BBB", date.fromisoformat(WED))
        market.load("alpaca", WED)
    list_as(market, "BBB", "2023-02-02 09:00")
    assert len(before) == 2 and market.lake.bars(CIK).equals(before)


def test_a_cik_never_gets_the_bars_of_its_tickers_next_company(market):
    list_as(market, "AAA")
    entry = {"cik_str": 8, "ticker": "AAA", "title": "New"}
    market.sec.files["/files/company_tickers.json"] = json.dumps({"0": entry}).encode()
    market.load("sec")
    market.closes("AAA", {MON: 1})
    market.load("alpaca", MON)
    assert list(market.lake.bars(8).close) == [1]
    with pytest.warns(RaraWarning):
        assert market.lake.bars(CIK).attrs["unmatched"] == [str(CIK)]


def test_short_volume_follows_a_company_and_leaves_out_its_tickers_other_holders(market):
    market.alpaca.rename("AAA", "FUND", date.fromisoformat(TUE))
    market.alpaca.rename("OLD", "AAA", date.fromisoformat(WED))
    market.shorts(MON, {"OLD": 1, "AAA": 50})
    market.shorts(TUE, {"OLD": 2, "FUND": 51})
    market.shorts(WED, {"AAA": 3, "FUND": 52})
    market.load("finra", MON, WED)
    market.closes("AAA", {WED: 1})
    market.load("alpaca", MON, WED)
    list_as(market, "AAA")
    lake = market.lake
    for name in ("AAA", "OLD", CIK):
        rows = lake.short_volume(name)
        assert (list(rows.symbol), list(rows.short_volume)) == (["OLD", "OLD", "AAA"], [1, 2, 3])
    assert list(lake.short_volume("FUND").short_volume) == [50, 51, 52]
    assert list(lake.short_volume("AAA", as_of=f"{MON}T23:00-05:00").short_volume) == [50]


def test_bars_fetched_under_the_ticker_of_their_day_keep_it(market):
    market.alpaca.rename("OLD", "AAA", date.fromisoformat(TUE))
    market.closes("OLD", {MON: 100})
    market.closes("AAA", {MON: 7, TUE: 100, WED: 50})
    market.action("forward_split", "AAA", WED, old_rate=1, new_rate=2)
    market.configure(["OLD", "AAA"], follow_renames=False)
    market.load("alpaca", MON, WED)
    rows = market.lake.bars(["AAA", "OLD"], adjust="split")
    assert (list(rows.symbol), list(rows.close)) == (["OLD", "AAA", "AAA"], [50] * 3)
    assert list(market.lake.bars(end=MON, adjust="split").close) == [7, 50]


def test_renames_back_swaps_and_repeats():
    one, two, three = (date(2024, 1, day) for day in (1, 2, 3))
    back = Renames([(one, "A", "B"), (three, "B", "A")])
    assert back.holders("A", three)[0] == back.holders("B", three)[1] == back.security("A", date.min)
    assert back.security("B", two) == (Era("A", until=one), Era("B", one, three), Era("A", three))
    swap = Renames([(two, "A", "B"), (two, "B", "A")])
    assert swap.security("A", one) == swap.security("B", two) == (Era("A", until=two), Era("B", two))
    repeated = Renames([(one, "A", "B"), (one, "A", "B"), (two, "A", "B")])
    assert (
        repeated.security("B", three)
        == repeated.subject("A", two, "B")
        == (Era("A", until=one), Era("B", one))
    )
