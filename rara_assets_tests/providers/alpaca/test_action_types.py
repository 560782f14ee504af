"""Every type of action, with the fields of Alpaca's API reference, and actions that cannot be used."""

import json
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from rara_assets.testing.alpaca import AlpacaStandIn
from rara_assets_tests.providers.alpaca.test_actions import dividend, held
from rara_assets_tests.providers.alpaca.test_bars import at

DAY = "2026-03-04"
OWN, OLD = {"symbol": "AAA", "cusip": "C1"}, {"old_symbol": "AAA", "old_cusip": "C1"}
NEW, EX, EFFECTIVE = {"new_symbol": "NEW", "new_cusip": "C2"}, {"ex_date": DAY}, {"effective_date": DAY}
SOURCE = {"source_symbol": "AAA", "source_cusip": "C1", **NEW, **EX}
MERGER = {"acquiree_symbol": "AAA", "acquiree_cusip": "C1", **EFFECTIVE}
SHARES = {"acquirer_symbol": "NEW", "acquirer_cusip": "C2", "acquiree_rate": 2, "acquirer_rate": 3}
RATIO = {"old_rate": 2, "new_rate": 3}
MOVES = [{"cusip": "C2", "new_rate": 0.5, "source_rate": 1, "symbol": "NEW"}]
# Each type's terms, and the new_symbol, old_rate, new_rate and cash_rate that they mean.
TYPES = {
    "forward_split": (OWN | EX | RATIO, (None, 2, 3, None)),
    "reverse_split": (
        {"symbol": "AAA", "old_cusip": "C1", "new_symbol": ""} | EX | RATIO,
        (None, 2, 3, None),
    ),
    "unit_split": (OLD | NEW | EFFECTIVE | RATIO | {"alternate_symbol": "W"}, ("NEW", 2, 3, None)),
    "cash_dividend": (OWN | EX | {"rate": 0.25, "foreign": False}, (None, None, None, 0.25)),
    "stock_dividend": (OWN | EX | {"rate": 1.05}, (None, None, None, None)),
    "capital_gains_distribution": (
        OWN | EX | {"long_term_rate": 0.1, "short_term_rate": 0.2},
        (None, None, None, Decimal("0.3")),
    ),
    "spin_off": (SOURCE | {"source_rate": 2, "new_rate": 3}, ("NEW", 2, 3, None)),
    "rights_distribution": (SOURCE | {"rate": 1}, ("NEW", None, None, None)),
    "name_change": (OLD | NEW, ("NEW", None, None, None)),
    "cash_merger": (MERGER | {"rate": 54}, (None, None, None, 54)),
    "stock_merger": (MERGER | SHARES, ("NEW", 2, 3, None)),
    "stock_and_cash_merger": (MERGER | SHARES | {"cash_rate": 7}, ("NEW", 2, 3, 7)),
    "redemption": (OWN | {"rate": 25}, (None, None, None, 25)),
    "partial_call": (OWN | {"price": 25, "lottery_type": "original"}, (None, None, None, None)),
    "reorganization": (OWN | EFFECTIVE | {"cash_rate": 4, "stock_movements": MOVES}, (None, None, None, 4)),
    "worthless_removal": (OWN, (None, None, None, None)),
    "future_invention": (OWN | {"colour": "red"}, (None, None, None, None)),
}


def loaded(desk, ingested_by=None):
    from rara_assets.query.market import loaded_actions

    with desk.home.open().database.connect() as connection:
        arguments = connection, ["AAA", "BBB", "ZZZ"], ingested_by
        spans = {name: each.spans for name, each in loaded_actions.loaded_days(*arguments).items()}
        return spans, loaded_actions.set_aside(*arguments)


def test_every_type_is_stored_and_so_is_an_unknown_one(make_desk):
    desk = make_desk(["AAA"], AlpacaStandIn())
    desk.server.corporate_actions = {
        f"{kind}s": [{"id": kind, "process_date": DAY, **terms}] for kind, (terms, _) in TYPES.items()
    }
    desk.backfill(DAY)
    rows = {row["action_type"]: row for row in desk.home.sql("SELECT * FROM corporate_actions_as_of()")}
    assert {
        kind: tuple(row[name] for name in ("new_symbol", "old_rate", "new_rate", "cash_rate"))
        for kind, row in rows.items()
    } == {kind: meaning for kind, (_, meaning) in TYPES.items()}
    assert {(row["symbol"], row["cusip"], str(row["ex_date"])) for row in rows.values()} == {
        ("AAA", "C1", DAY)
    }
    assert json.loads(rows["reorganization"]["other_terms"]) == {"stock_movements": MOVES}
    assert rows["unit_split"]["alternate_symbol"] == "W"


def test_a_reverse_split_links_two_tickers_whose_older_actions_are_fetched(make_desk):
    desk = make_desk(["NEW"], AlpacaStandIn())
    desk.server.corporate_actions = {
        "reverse_splits": [OWN | NEW | EX | RATIO | {"process_date": DAY}],
        "cash_dividends": [dividend(1, "2017-05-01")],
    }
    desk.backfill(DAY)
    assert held(desk, "action_type, symbol") == [("cash_dividend", "AAA"), ("reverse_split", "AAA")]


@pytest.mark.parametrize("fault", [{"ex_date": None}, {"rate": "much"}, {"cusip": "\0"}])
def test_one_odd_action_costs_one_action_and_readers_can_tell(make_desk, fault):
    desk = make_desk(["AAA", "BBB"])
    actions = [dividend(1, DAY), dividend(2, DAY, symbol="BBB") | fault]
    desk.server.corporate_actions = {"cash_dividends": actions}
    with at(2026, 3, 5, 14):
        assert "A cash_dividend of BBB" in desk.log(desk.backfill(DAY))
    assert held(desk, "symbol, action_type") == [("AAA", "cash_dividend"), ("BBB", "set_aside")]
    assert desk.home.value("SELECT state FROM quarantine") == "open"

    actions[1] = dividend(2, DAY, symbol="BBB")
    with at(2026, 3, 6, 14):
        desk.backfill("2026-03-05")
    assert held(desk, "symbol, action_type") == [("AAA", "cash_dividend"), ("BBB", "cash_dividend")]
    assert loaded(desk)[1] == {}
    assert list(loaded(desk, datetime(2026, 3, 5, 15, tzinfo=UTC))[1]) == ["BBB"]
    desk.backfill(DAY, refetch=True)
    assert desk.home.value("SELECT state FROM quarantine") == "resolved"


def test_readers_can_tell_how_far_actions_were_loaded_at_any_time(make_desk):
    desk = make_desk(["AAA"])
    desk.server.corporate_actions, start = {}, date(2016, 1, 1)
    with at(2026, 3, 5, 14):
        desk.backfill(DAY)
    desk.server.corporate_actions = {"cash_dividends": [dividend(1, "2026-03-10")]}
    with at(2026, 3, 12, 14):
        desk.backfill("2026-03-11")
    assert loaded(desk)[0] == {"AAA": ((start, date(2026, 3, 11)),)}
    assert loaded(desk, datetime(2026, 3, 11, tzinfo=UTC))[0] == {"AAA": ((start, date(2026, 3, 9)),)}
    assert loaded(desk, datetime(2026, 3, 4, tzinfo=UTC))[0] == {}


def test_settings_take_every_providers_spelling(make_desk):
    symbols = ["BF.B", "BRK.B", "T.PRC", "TPC"]
    desk = make_desk("list.csv", AlpacaStandIn.synthetic(symbols))
    (desk.home.root / "list.csv").write_text("```csv\nSymbol\nTpC\ntpc\nBRK-B\nbf/b\nT-PC\n```\n")
    assert "malformed" not in desk.log(desk.backfill(DAY))
    assert desk.read()["symbol"].to_list() == symbols


def test_doctor_names_what_alpaca_added_and_stores_nothing(make_desk):
    desk = make_desk(["AAA"], timeframes=["1D", "1Hour"])
    recently = f"{datetime.now(UTC):%Y}-01-02"
    desk.server.corporate_actions = {
        "cash_dividends": [dividend(1, recently) | {"colour": "red"}],
        "lotteries": [dividend(2, recently)],
    }
    said = desk.home.rara("doctor").output
    for words in ("1D bars", "1Hour bars", "cash_dividends.colour", "lotteries"):
        assert words in said
    assert not desk.home.files("data/raw")
