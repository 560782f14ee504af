"""Empty, short and odd replies, and a clock that runs ahead."""

import json
import random
import shutil
from datetime import UTC, date, datetime

import pytest

from rara_assets.contracts.states import Mode
from rara_assets.providers.port import Request
from rara_assets.testing.alpaca import AlpacaStandIn
from rara_assets.testing.server import Reply
from rara_assets.testing.synthetic.alpaca import synthetic_symbols
from rara_assets_tests.providers.alpaca.test_actions import dividend, held
from rara_assets_tests.providers.alpaca.test_bars import FRI, MON, THU, TUE, WED, at, bar, reply

FIRST = date(2026, 3, 2)


def spoil(server, change, kind="bars"):
    """Passes the bars or the actions of each reply through `change`, until the next call."""

    def answer(request):
        page = json.loads(AlpacaStandIn.answer(server, request).body)
        if page.get(kind):
            page[kind] = change(page[kind])
        return Reply(json.dumps(page).encode())

    server.answer = answer


def mend(server):
    spoil(server, lambda each: each)


def poll(desk, last, first=FIRST, **options):
    return desk.home._ingest("alpaca", Mode.POLL, Request(Mode.POLL, first, last, **options))


def quarterly(symbols, years=(2024, 2025)):
    days = [f"{year}-{month:02}-10" for year in years for month in (2, 5, 8, 11)]
    return {"cash_dividends": [dividend(day + each, day, symbol=each) for each in symbols for day in days]}


def each_list(change):
    return lambda lists: {name: change(listed) for name, listed in lists.items()}


@pytest.mark.parametrize(
    "change",
    [
        lambda bars: {},
        each_list(lambda listed: listed[:2]),
        lambda bars: dict(list(bars.items())[1:]),
        lambda bars: {min(bars): bars[min(bars)][:-1]},
        lambda bars: bars | {max(bars): bars[max(bars)][:-3]},
    ],
    ids=["empty", "short", "lacks a symbol", "ends in the first symbol", "ends in the last symbol"],
)
def test_a_short_reply_removes_no_bar_and_is_asked_for_again(make_desk, change):
    desk = make_desk(synthetic_symbols(26))
    desk.backfill(FIRST, FRI)
    before = desk.read()
    spoil(desk.server, change)
    assert "--allow-deletes" in desk.backfill(FIRST, FRI, refetch=True, status="quarantined").cause
    assert desk.read().equals(before)
    mend(desk.server)
    desk.backfill(FIRST, FRI)
    assert desk.home.value("SELECT state FROM quarantine") == "resolved"
    assert desk.read().equals(before)


def test_an_empty_reply_after_a_week_off_leaves_the_week_open(make_desk):
    desk = make_desk(["AAA"])
    poll(desk, date(2026, 3, 6))
    desk.server.reply_next(reply("AAA", None))
    assert poll(desk, FRI).status == "quarantined"
    assert poll(desk, FRI).status == "completed"
    assert desk.read().height == 10


def test_a_small_correction_applies_and_an_operator_confirms_a_large_one(make_desk):
    desk = make_desk(["AAA"])
    desk.backfill(FIRST, FRI)
    spoil(desk.server, lambda bars: bars[:3] + bars[5:])
    desk.backfill(FIRST, FRI, refetch=True)
    assert desk.read().height == 8
    spoil(desk.server, lambda bars: bars[:1])
    desk.backfill(FIRST, FRI, refetch=True, status="quarantined")
    desk.confirm(FIRST, FRI)
    assert desk.read()["trading_date"].to_list() == [FIRST]


def test_minute_bars_outlast_a_reply_that_ends_early(make_desk):
    desk = make_desk(["AAA"], timeframes=["1Min"])
    desk.backfill(MON)
    for kept, status in ((300, "completed"), (10, "quarantined")):
        spoil(desk.server, lambda bars, kept=kept: bars[:kept])
        desk.backfill(MON, refetch=True, status=status)
        assert desk.read("intraday").height == 390
    spoil(desk.server, lambda bars: bars[:50] + bars[52:])
    desk.backfill(MON)
    assert desk.read("intraday").height == 388


@pytest.mark.parametrize("kept", [0, 1, 3, 5])
def test_a_short_reply_removes_no_action(make_desk, kept):
    desk = make_desk(["AAA"])
    desk.server.corporate_actions = quarterly(["AAA"])
    desk.backfill(MON)
    spoil(desk.server, each_list(lambda listed: listed[:kept]), "corporate_actions")
    assert "--allow-deletes" in desk.backfill(MON, refetch=True, status="quarantined").cause
    desk.backfill(MON, status="quarantined")
    assert len(held(desk, "action_id")) == 8
    assert poll(desk, MON, MON, allow_deletes=True).status == "completed"
    assert len(held(desk, "action_id")) == kept


@pytest.mark.parametrize(
    ("others", "paid"), [([], ["2026-01-05"]), (["AAA"], [])], ids=["moved", "withdrawn"]
)
def test_a_symbols_only_action_of_a_year_can_be_corrected(make_desk, others, paid):
    desk = make_desk([*others, "CCC"], AlpacaStandIn())
    for days in (["2025-12-31"], paid):
        own = [dividend("own", "2025-12-22", day, "CCC") for day in days]
        desk.server.corporate_actions = {"cash_dividends": quarterly(others)["cash_dividends"] + own}
        desk.backfill(MON, refetch=True)
        assert [str(day) for symbol, day in held(desk, "symbol, process_date") if symbol == "CCC"] == days


def test_a_doubt_about_one_symbols_actions_leaves_the_others_complete(make_desk):
    desk = make_desk(["AAA", "BBB"])
    desk.server.corporate_actions = quarterly(["AAA", "BBB"], years=(2025, 2026))
    with at(2026, 3, MON.day + 1, 14):
        desk.backfill(MON)
    desk.server.corporate_actions = quarterly(["BBB"], years=(2025, 2026))
    desk.backfill(TUE, status="quarantined")
    query = "SELECT entity FROM source_checkpoints WHERE stream = 'actions' AND complete_dates @> %s::date"
    assert desk.home.sql(query, [TUE]) == [{"entity": "BBB"}]
    assert len(held(desk, "action_id")) == 16


def test_an_empty_reply_about_new_days_is_asked_for_once_more(make_desk):
    desk = make_desk(["AAA", "GONE"], AlpacaStandIn.synthetic(["AAA"]), start=str(FIRST))
    desk.server.corporate_actions = quarterly(["AAA"])
    desk.server.reply_next(
        Reply(b'{"corporate_actions":{},"next_page_token":null}'), path="corporate-actions"
    )
    desk.server.reply_next(reply("AAA", None), path="AAA/bars")
    desk.backfill(MON, TUE)
    assert held(desk, "action_id") == []
    with at(2026, 3, FRI.day + 1, 14):
        desk.backfill(FRI)
        assert "No bars came" not in desk.home.rara("sync", "alpaca", "--from", MON, "--to", TUE).output
        assert "Up to date" in desk.home.rara("sync", "alpaca", "--from", MON, "--to", TUE).output
    assert desk.read()["trading_date"].to_list() == [MON, TUE, FRI]
    assert len(held(desk, "action_id")) == 8


def test_polls_of_a_delisted_symbol_without_actions_come_to_rest(make_desk):
    desk = make_desk(["GONE"], AlpacaStandIn(), start=str(FIRST))
    desk.server.add_bars("GONE", "1D", [bar(FIRST, at="05:00")])
    for day, runs in ((MON, 2), (TUE, 1), (WED, 1)):
        with at(2026, 3, day.day + 1, 14):
            said = [desk.home.rara("sync", "alpaca").output for _ in range(runs + 1)]
        assert "Up to date" in said[-1] and "warning" not in "".join(said), said


def test_a_withdrawn_split_leaves(make_desk):
    desk = make_desk(["AAA"])
    split = dividend("split", "2025-12-01") | {"old_rate": 1, "new_rate": 2}
    desk.server.corporate_actions = quarterly(["AAA"]) | {"forward_splits": [split]}
    desk.backfill(MON)
    del desk.server.corporate_actions["forward_splits"]
    desk.backfill(MON, refetch=True)
    assert held(desk, "action_id", "corporate_actions_history") == [("split",)]


@pytest.mark.parametrize(
    "odd",
    [
        [bar(TUE, None)],
        [bar(TUE, "high")],
        [bar(TUE, 0)],
        [bar(TUE, -10)],
        [bar(TUE, 2), bar(TUE, 3)],
        [bar(FRI)],
        [bar("soon")],
        [None],
    ],
)
def test_one_odd_bar_costs_one_bar(make_desk, odd):
    desk = make_desk(["AAA"])
    desk.server.reply_next(reply("AAA", [bar(MON, 171.599691, n=3), *odd, bar(WED)]))
    assert "A bar of AAA" in desk.log(desk.backfill(MON, WED))
    assert desk.read().select("trading_date", "close", "trade_count").rows() == [
        (MON, 171.599691, 3),
        (WED, 1, None),
    ]
    assert desk.home.value("SELECT state FROM quarantine") == "open"


def test_an_odd_bar_at_the_end_of_a_page_removes_no_held_bar(make_desk):
    desk = make_desk(["AAA"])
    desk.backfill(MON, FRI)
    desk.server.reply_next(reply("AAA", [bar(MON), bar(TUE, None)], "more"))
    desk.server.reply_next(reply("AAA", [bar(WED), bar(THU), bar(FRI)]))
    desk.backfill(MON, FRI, refetch=True)
    assert desk.read().height == 5


@pytest.mark.parametrize("feed", ["sip", "iex"])
def test_days_are_complete_only_by_alpacas_clock(make_desk, feed):
    desk = make_desk(["AAA"], feed=feed)
    desk.server.now = datetime(2026, 3, 11, 16, tzinfo=UTC)
    with at(2026, 3, 31, 16):
        assert "this machine's clock" in desk.log(poll(desk, date(2026, 3, 30)))
    assert desk.read().select("trading_date", "symbol_asof").rows()[-1] == (TUE, WED)
    assert desk.home.value("SELECT max(upper(complete_dates)) FROM source_checkpoints") == THU  # asof's
    assert not desk.is_complete("AAA", WED)


def test_days_that_an_earlier_release_took_for_complete_are_fetched_once_more(make_desk):
    desk = make_desk(["AAA", "BBB"], AlpacaStandIn())
    desk.server.add_bars("AAA", "1D", [bar(MON), bar(TUE, 2)])  # Tuesday's is unfinished
    desk.backfill(MON, FRI)
    desk.home.execute("DELETE FROM source_checkpoints WHERE stream = 'reopened'")
    desk.server.add_bars("AAA", "1D", [bar(day, 3) for day in (TUE, WED, THU)])
    desk.backfill(MON, FRI)
    assert desk.read()["close"].to_list() == [1, 3, 3, 3]
    assert "Up to date" in desk.home.rara("sync", "alpaca", "--from", MON, "--to", FRI).output


def test_a_healthy_poll_gives_no_warning(make_desk):
    desk = make_desk(["AAA", "GONE"], AlpacaStandIn.synthetic(["AAA"]))
    desk.server.add_bars("GONE", "1D", [bar(FIRST, at="05:00")])
    for day in (TUE, WED, THU):
        with at(2026, 3, day.day + 1, 14):
            assert poll(desk, day).status == "completed"
    assert desk.home.sql("SELECT message FROM job_run_logs WHERE level = 'warning'") == []


@pytest.mark.parametrize(("seed", "count"), [(1, 2), (2, 26)])
def test_no_history_of_bad_replies_loses_a_row_and_a_rebuild_agrees(make_desk, seed, count):
    chance, symbols = random.Random(seed), synthetic_symbols(count)
    desk = make_desk(symbols)
    desk.server.corporate_actions = quarterly(symbols)

    def spoiled(listed):
        at_random = chance.randrange(len(listed))
        odd = listed[at_random] | ({"c": None} if "c" in listed[0] else {"ex_date": None})
        return chance.choice([[], listed[:1], [*listed[:at_random], odd, *listed[at_random + 1 :]], listed])

    def tables():
        actions = "action_id, symbol, action_type, ex_date, rate, raw_path, available_at"
        both = (
            sorted(held(desk, actions, name)) for name in ("corporate_actions", "corporate_actions_history")
        )
        return desk.read().rows(), *both

    bars, actions, statuses = set(), set(), set()
    days = [FRI, *(date(2026, 3, day) for day in (16, 17, 18, 19, 20, 23))]
    for step, day in enumerate(days):
        kind = ("corporate_actions", "bars")[step % 2]
        spoil(desk.server, spoiled if kind == "bars" and count == 2 else each_list(spoiled), kind)
        if day in (days[0], days[-1]):
            mend(desk.server)
        with at(2026, 3, day.day + 1, 14):
            statuses.add(poll(desk, day, refetch=chance.random() < 0.3).status)
        now_bars = set(desk.read().select("symbol", "trading_date", "close").rows())
        now_actions = set(held(desk, "action_id, action_type, ex_date, rate"))
        assert (bars - now_bars, actions - now_actions) == (set(), set()), day
        bars, actions = now_bars, {each for each in now_actions if each[1] != "set_aside"}
    assert statuses == {"completed", "quarantined"}
    assert (len(bars), len(actions)) == (16 * count, 8 * count)

    before = tables()
    for derived in ("staging", "parquet"):
        shutil.rmtree(desk.home.root / "data" / derived)
    desk.home.execute("TRUNCATE corporate_actions, corporate_actions_history")
    desk.home.rara("rebuild", "alpaca")
    assert tables() == before
