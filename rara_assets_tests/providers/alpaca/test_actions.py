"""Splits, dividends and renames."""

from datetime import UTC, date, datetime
from decimal import Decimal

import time_machine

from rara_assets.testing.alpaca import AlpacaStandIn
from rara_assets.testing.server import Reply


def dividend(number, ex_date, paid=None, symbol="AAA", rate=0.1):
    return {
        "id": str(number),
        "symbol": symbol,
        "ex_date": ex_date,
        "process_date": paid or ex_date,
        "rate": rate,
    }


def held(desk, columns, table="corporate_actions"):
    return [tuple(row.values()) for row in desk.home.sql(f"SELECT {columns} FROM {table} ORDER BY 1")]


def test_real_splits_and_renames(make_desk, samples):
    desk = make_desk(["NVDL", "ZEO", "GAME"], AlpacaStandIn.from_samples(samples / "alpaca"))
    desk.backfill("2024-03-11", "2024-03-14")
    assert held(desk, "symbol, action_type, available_at, old_rate, new_rate, new_symbol") == [
        ("ESAC", "name_change", datetime(2024, 3, 14, 4, tzinfo=UTC), None, None, "ZEO"),
        ("FAZE", "stock_merger", datetime(2024, 3, 11, 4, tzinfo=UTC), 1, Decimal("0.13091"), "GAME"),
        ("NVDL", "forward_split", datetime(2024, 3, 13, 4, tzinfo=UTC), 1, 6, None),
    ]


def test_actions_under_earlier_tickers_are_found(make_desk):
    desk = make_desk(["CCC"], AlpacaStandIn())
    desk.server.rename("AAA", "BBB", date(2024, 6, 3))
    desk.server.rename("BBB", "CCC", date(2025, 6, 3))
    desk.server.corporate_actions["cash_dividends"] = [dividend(1, "2024-05-01", rate=0.123456789)]
    desk.backfill("2024-05-01")
    assert held(desk, "ex_date, symbol, rate")[0] == (date(2024, 5, 1), "AAA", Decimal("0.123456789"))
    desk.backfill("2024-05-01")  # asks once more for the bars, whose reply was empty
    files = desk.home.files()
    desk.backfill("2024-05-01", refetch=True)
    assert desk.home.files("data/parquet") == {}
    assert desk.home.files() == files


def test_a_new_day_finds_late_corrected_and_withdrawn_actions(make_desk):
    desk = make_desk(["AAA"])
    actions = desk.server.corporate_actions = {
        "cash_dividends": [dividend(1, "2025-12-30", "2026-01-20"), dividend(2, "2025-12-30")]
    }
    with time_machine.travel(datetime(2025, 12, 31, 14, tzinfo=UTC)):
        desk.backfill("2025-12-30")
    assert held(desk, "action_id") == [("1",), ("2",)]
    actions["cash_dividends"] = [dividend(1, "2025-12-29", "2026-01-20"), dividend(3, "2025-11-03")]
    with time_machine.travel(datetime(2026, 1, 5, 14, tzinfo=UTC)):
        desk.backfill("2026-01-02")
    assert held(desk, "action_id, ex_date") == [("1", date(2025, 12, 29)), ("3", date(2025, 11, 3))]
    assert held(desk, "action_id", "corporate_actions_history") == [("1",), ("2",)]


def test_each_action_traces_to_its_own_page(make_desk):
    desk = make_desk(["AAA"])
    desk.server.corporate_actions = {"cash_dividends": [dividend(n, "2025-06-02") for n in range(1200)]}
    desk.backfill("2025-06-02")
    counts = desk.home.sql("SELECT count(*) FROM corporate_actions GROUP BY raw_path ORDER BY 1")
    assert [row["count"] for row in counts] == [200, 1000]


def test_a_bad_reply_is_quarantined_and_replaced(make_desk):
    desk = make_desk(["AAA"])
    bad = b'{"corporate_actions":[],"next_page_token":null}'
    desk.server.reply_next(Reply(bad), path="corporate-actions")
    assert "not a reply" in desk.backfill("2024-06-10", status="quarantined").cause
    desk.backfill("2024-06-10")
    assert held(desk, "action_type") == [("cash_dividend",), ("forward_split",)]
    assert desk.home.value("SELECT state FROM quarantine") == "resolved"
