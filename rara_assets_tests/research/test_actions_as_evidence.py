"""Adjusted prices where Alpaca's corporate actions are repeated, wrong or missing."""

from contextlib import nullcontext
from datetime import date

import pytest

from rara_assets import RaraWarning
from rara_assets.contracts import clock
from rara_assets.testing.alpaca import SERVER_ERROR

pytestmark = pytest.mark.filterwarnings("error::rara_assets.RaraWarning")
DAYS = MON, TUE, WED, THU = "2026-03-02", "2026-03-03", "2026-03-04", "2026-03-05"


def load(market, closes, **settings):
    market.configure(list(closes), **settings)
    for symbol, each in closes.items():
        market.closes(symbol, {day: close for day, close in zip(DAYS, each, strict=True) if close})
    market.load("alpaca", MON, THU)


def split(market, symbol, day, old, new, **terms):
    kind = "forward_split" if new > old else "reverse_split"
    market.action(kind, symbol, day, old_rate=old, new_rate=new, **terms)


def closes(market, symbol, *days, **options):
    return [round(each, 6) for each in market.lake.bars(symbol, *days, adjust="all", **options).close]


def test_each_kind_of_split_and_cash_payout_adjusts_prices(market):
    market.action("stock_dividend", "STOCK", WED, rate=1.05, additional_rate=0.05)
    market.action("capital_gains_distribution", "FUND", WED, long_term_rate=3, short_term_rate=1)
    market.action("cash_merger", "FUND", THU, rate=96)
    unit = {"old_symbol": "UNIT", "new_symbol": "UNIT", "old_rate": 2, "new_rate": 3}
    market.alpaca.corporate_actions["unit_splits"] = [unit | {"effective_date": WED, "process_date": WED}]
    load(market, {"STOCK": [105, 105, 100, 100], "FUND": [100, 100, 96, 96], "UNIT": [150, 150, 100, 100]})
    assert closes(market, "STOCK") == closes(market, "UNIT") == [100] * 4
    assert closes(market, "FUND") == [96] * 4


def test_a_repeat_counts_once_and_different_dividends_add_up(market):
    for key in "ab":
        split(market, "IDS", WED, 1, 2, id=f"s{key}")
        market.action("cash_dividend", "CASH", WED, rate=1, id=f"c{key}")
    for day in (TUE, WED):
        market.action("cash_dividend", "DAYS", day, rate=1)
        market.action("stock_dividend", "STOCK", day, rate=1.05)
    for key, terms in enumerate([{"rate": 1}, {"rate": 2}, {"rate": 1, "special": True}]):
        market.action("cash_dividend", "THREE", WED, id=str(key), **terms)
    after = {"IDS": 50, "CASH": 99, "DAYS": 99, "THREE": 96, "STOCK": 100 / 1.05}
    load(market, {symbol: [100, 100, close, close] for symbol, close in after.items()})
    for symbol, close in after.items():
        assert closes(market, symbol) == [round(close, 6)] * 4, symbol


def test_a_split_that_the_prices_contradict_is_named_whatever_is_read(market):
    cases = {
        "NONE": ([(WED, 1, 2)], 100, rf"{WED} \(left out"),
        "TWICE": ([(WED, 1, 2), (THU, 1, 2)], 50, rf"{THU} \(left out"),
        "BACK": ([(WED, 2, 1)], 50, rf"{WED} \(applied the other way round"),
        "BOTH": ([(WED, 2, 1), (WED, 1, 2)], 50, rf"{WED} \(left out"),
        "LATE": ([(THU, 1, 2)], 50, rf"{THU} \(applied on {WED}"),
    }
    for symbol, (splits, _, _) in cases.items():
        for terms in splits:
            split(market, symbol, *terms)
        minute = dict.fromkeys(("o", "h", "l", "c", "vw"), 100) | {"v": 1, "n": 1, "t": f"{MON}T15:00:00Z"}
        market.alpaca.add_bars(symbol, "1Min", [minute])
    prices = {symbol: [100, 100, close, close] for symbol, (_, close, _) in cases.items()}
    load(market, prices, timeframes=["1D", "1Min"])
    for symbol, (_, close, named) in cases.items():
        for days, timeframe, count in [((), "1D", 4), ((MON, MON), "1D", 1), ((), "1Min", 1)]:
            with pytest.warns(RaraWarning, match=f"contradict Alpaca's split of {symbol} on {named}"):
                assert closes(market, symbol, *days, timeframe=timeframe) == [close] * count


def test_a_real_split_on_a_wild_day_applies(market):
    cases = {"UP": (1, 2, 80), "DOWN": (1, 2, 20), "FALL": (10, 1, 400), "SMALL": (20, 21, 110)}
    for symbol, (old, new, _) in cases.items():
        split(market, symbol, WED, old, new)
    load(market, {symbol: [100, 100, close, close] for symbol, (_, _, close) in cases.items()})
    for symbol, (old, new, close) in cases.items():
        with pytest.warns(RaraWarning, match="fit better without it") if symbol == "UP" else nullcontext():
            assert closes(market, symbol) == [round(100 * old / new, 6)] * 2 + [close] * 2


def test_a_phantom_action_on_an_ordinary_bad_day_is_left_out(market):
    split(market, "THIRD", WED, 2, 3)
    split(market, "HALF", WED, 1, 2)
    split(market, "SIXTH", WED, 5, 6)
    market.action("cash_dividend", "CASH", WED, rate=60)
    after = {"THIRD": 92, "HALF": 87, "SIXTH": 100, "CASH": 100}
    load(market, {symbol: [100, 100, close, close] for symbol, close in after.items()})
    for symbol, close in after.items():
        with pytest.warns(RaraWarning, match=rf"contradict .* of {symbol} on {WED} \(left out"):
            assert closes(market, symbol) == [100, 100, close, close]


def test_a_payout_applies_once_on_the_day_that_the_prices_show(market):
    market.action("cash_dividend", "TWICE", WED, rate=2, payable_date="2026-03-20")
    market.action("cash_dividend", "TWICE", THU, rate=2)
    market.action("cash_dividend", "LATE", THU, rate=30)
    load(market, {"TWICE": [100, 100, 98, 98], "LATE": [100, 100, 70, 70]})
    assert closes(market, "TWICE") == [98] * 4
    with pytest.warns(RaraWarning, match=f"applied on {WED}"):
        assert closes(market, "LATE") == [70] * 4


def test_a_split_that_a_payout_offsets_applies(market):
    split(market, "CASH", WED, 4, 3)
    market.action("cash_dividend", "CASH", WED, rate=25, special=True)
    for parent, child in [("SPIN", "KID"), ("BLIND", "GONE")]:
        split(market, parent, WED, 2, 1)
        terms = {"source_symbol": parent, "source_rate": 1, "new_symbol": child, "new_rate": 1}
        market.action("spin_off", None, WED, **terms)
    load(market, dict.fromkeys(("CASH", "SPIN", "BLIND"), [100] * 4) | {"KID": [None, None, 50, 50]})
    assert closes(market, "CASH") == closes(market, "SPIN") == [100] * 4
    with pytest.warns(RaraWarning, match="fit better without it"):
        assert list(market.lake.bars("BLIND", adjust="split").close) == [200, 200, 100, 100]


def test_an_action_under_the_other_ticker_near_a_rename_applies(market):
    market.action("cash_dividend", "NEWA", TUE, rate=2, process_date="2026-03-20")
    split(market, "NEWB", WED, 10, 1)
    split(market, "OLDC", WED, 10, 1)
    market.action("cash_dividend", "NEWD", TUE, rate=2, process_date="2026-03-31")
    old = {"A": [100, 98], "B": [10, 10, 100], "C": [10], "D": [100, 98, 98, 98]}
    for (name, prices), day in zip(old.items(), (WED, THU, TUE, "2026-03-25"), strict=True):
        market.alpaca.rename(f"OLD{name}", f"NEW{name}", date.fromisoformat(day))
        market.closes(f"OLD{name}", dict(zip(DAYS, prices, strict=False)))
    new = {"A": [0, 0, 98, 98], "B": [0, 0, 0, 100], "C": [0, 10, 100, 100], "D": [0] * 4}
    load(market, {f"NEW{name}": prices for name, prices in new.items()})
    assert closes(market, "NEWA") == closes(market, "NEWD") == [98] * 4
    assert closes(market, "NEWB") == closes(market, "NEWC") == [100] * 4


def test_an_as_of_read_judges_a_split_without_later_prices(market):
    split(market, "AAA", WED, 1, 2)
    load(market, {"AAA": [100] * 4})
    assert closes(market, "AAA", as_of=TUE) == [100] * 2
    assert closes(market, "AAA", as_of=f"{WED}T08:00-05:00") == [50] * 2
    with pytest.warns(RaraWarning, match="contradict"):
        assert closes(market, "AAA", as_of=WED) == [100] * 3


def test_a_home_of_intraday_bars_judges_splits_by_them(market):
    split(market, "AAA", WED, 1, 2)
    bar = dict.fromkeys(("o", "h", "l", "c", "vw"), 100) | {"v": 1, "n": 1}
    market.alpaca.add_bars("AAA", "1Hour", [bar | {"t": f"{day}T15:00:00Z"} for day in DAYS])
    market.configure(timeframes=["1Hour"])
    market.load("alpaca", MON, THU)
    with pytest.warns(RaraWarning, match="contradict"):
        assert closes(market, "AAA", MON, MON) == [100]


def test_a_spin_off_is_valued_by_the_new_security_or_else_named(market):
    market.alpaca.corporate_actions["spin_offs"] = [
        {"source_symbol": parent, "source_rate": 4, "new_symbol": child, "new_rate": 1}
        | {"ex_date": WED, "process_date": WED}
        for parent, child in [("AAA", "KID"), ("BBB", "GONE")]
    ]
    load(market, {"AAA": [100, 100, 80, 80], "BBB": [100, 100, 80, 80], "KID": [None, None, 80, 90]})
    assert closes(market, "AAA") == [80] * 4
    with pytest.warns(RaraWarning, match=rf"spin-off or rights of BBB on {WED} \(GONE\) could not be valued"):
        assert list(market.lake.bars("BBB", adjust="all").adjustment) == ["incomplete"] * 2 + ["all"] * 2
    assert set(market.lake.bars("BBB", adjust="split").adjustment) == {"split"}


def test_an_incomplete_action_marks_only_its_own_earlier_rows(market):
    split(market, "AAA", WED, 1, 2)
    market.action("cash_dividend", "BBB", WED, rate=0.1, ex_date=None)
    market.action("forward_split", "CCC", WED, old_rate=1)
    market.configure(["AAA", "BBB", "CCC"])
    for symbol, each in {"AAA": [100, 100, 50, 50], "BBB": [20] * 4, "CCC": [90, 90, 30, 30]}.items():
        market.closes(symbol, dict(zip(DAYS, each, strict=True)))
    market.home.backfill("alpaca", MON, THU)
    assert closes(market, "AAA") == [50] * 4
    for symbol, kind, expected in [("BBB", "dividend", [20] * 4), ("CCC", "split", [0, 0, 30, 30])]:
        for read in (market.lake.bars, market.lake.panel):
            with pytest.warns(RaraWarning, match=f"{kind} of {symbol} on {WED}"):
                rows = read(symbol, MON, THU, adjust="all")
            assert list(rows.close.fillna(0)) == expected
            assert list(rows.adjustment) == ["incomplete"] * 2 + ["all"] * 2


def test_prices_whose_actions_are_not_loaded_never_pass_for_adjusted(market):
    split(market, "AAA", WED, 1, 2)
    market.closes("AAA", dict(zip(DAYS, [100, 100, 50, 50], strict=True)))
    market.alpaca.reply_next(SERVER_ERROR, path="corporate-actions")
    assert market.home.backfill("alpaca", MON, THU).status == "failed_retriable"
    before = clock.now()

    def assert_absent(**clocks):
        with pytest.warns(RaraWarning, match="actions of AAA are not loaded"):
            rows = market.lake.bars("AAA", adjust="all", **clocks)
        assert rows.close.isna().all() and list(rows.adjustment) == ["incomplete"] * 4

    assert_absent()
    assert "not loaded" in market.home.rara("bars", "AAA", "--adjust", "split").stderr
    assert list(market.lake.bars("AAA").close) == [100, 100, 50, 50]
    market.home.backfill("alpaca", MON, THU)
    assert closes(market, "AAA") == closes(market, "AAA", ingested_by=clock.now()) == [50] * 4
    assert_absent(ingested_by=before)


def test_a_home_that_fetched_only_splits_and_dividends_applies_them_and_says_so(market):
    split(market, "AAA", WED, 1, 2)
    load(market, {"AAA": [100, 100, 50, 50]})
    market.home.execute("UPDATE source_checkpoints SET stream = 'corporate_actions' WHERE stream = 'actions'")
    with pytest.warns(RaraWarning, match="Only the splits and dividends of AAA are loaded"):
        assert closes(market, "AAA") == [50] * 4


@pytest.mark.parametrize("has_name_change", [True, False])
def test_a_split_that_changes_the_ticker_applies_and_links_both(market, has_name_change):
    split(market, "OLDT", WED, 10, 1, new_symbol="NEWT")
    if has_name_change:
        market.alpaca.rename("OLDT", "NEWT", date.fromisoformat(WED))
    market.closes("OLDT", {MON: 10, TUE: 10})
    load(market, {"NEWT": [None, None, 100, 100]})
    assert closes(market, None) == closes(market, "NEWT") == closes(market, "OLDT") == [100] * 4
