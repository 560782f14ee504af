"""Empty, short and odd replies, and series that a licence cuts."""

import json
import random
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

import pytest

import rara_assets
from rara_assets.testing.synthetic.fred import SyntheticSeries
from rara_assets_tests.providers.rebuilding import assert_a_rebuild_agrees

MONTHS = [str(date(year, month, 1)) for year in range(2015, 2020) for month in range(1, 13)]


def spoil(server, change, *, only_current=False):
    """Has the stand-in pass each list of observations through `change`."""

    def answer(request):
        reply = type(server).answer(server, request)
        if not request.path.endswith("observations") or (only_current and "realtime_start" in request.query):
            return reply
        page = json.loads(reply.body)
        rows = change(page["observations"])
        return replace(reply, body=json.dumps(page | {"observations": rows, "count": len(rows)}).encode())

    server.answer = answer


def values(fred, **clocks):
    found = rara_assets.open(fred.home.root).series("LIC", exact=True, **clocks)
    return dict(zip(found["observation_date"].astype(str), found["value"], strict=True))


@pytest.fixture
def licensed(fred):
    releases = {date(2020, 1, 1 + number): {month: str(number)} for number, month in enumerate(MONTHS[:6])}
    releases[date(2020, 2, 1)] = dict.fromkeys(MONTHS[6:], "7")
    fred.server.add_series(SyntheticSeries("LIC", "Licensed", "Monthly", "Index", releases))
    fred.configure(series=["LIC"], start="2015-01-01", vintages_per_request=4)
    fred.poll()
    return fred


def publish(fred, new):
    fred.server.today += timedelta(days=1)
    fred.server.publish("LIC", new)


@pytest.mark.parametrize("first_served", ["2016-06-01", "2018-06-01"])
def test_values_that_a_licence_no_longer_serves_stay(licensed, first_served):
    expected = values(licensed) | {"2020-01-01": Decimal(8)}
    spoil(licensed.server, lambda rows: [row for row in rows if row["date"] >= first_served])
    publish(licensed, {"2020-01-01": "8"})
    licensed.poll()
    assert values(licensed) == values(licensed, as_of="2021-01-01") == expected


@pytest.mark.parametrize("seed", range(3))
def test_any_history_of_replies_keeps_the_rows_and_a_rebuild_agrees(licensed, seed):
    draw, truth = random.Random(seed), values(licensed)
    odd = [{"value": None}, {"value": "n/a"}, {"date": "2016-13-01"}]
    changes = {
        "whole": lambda rows: rows,
        "empty": lambda rows: [],
        "short": lambda rows: rows[-1:],
        "odd": lambda rows: [row | flaw if row["date"] == MONTHS[20] else row for row in rows],
    }
    for kind in draw.choices([*changes, "corrected"], k=8):
        flaw, only_current = draw.choice(odd), kind == "odd" or draw.random() < 0.5
        spoil(licensed.server, changes.get(kind, changes["whole"]), only_current=only_current)
        if kind == "corrected":
            gone, revised = draw.sample(sorted(truth)[30:], 2)
            publish(licensed, {gone: None, revised: "9"})
            truth = {day: value for day, value in truth.items() if day != gone} | {revised: 9}
        licensed.poll("quarantined" if kind in ("empty", "short") else "completed", refetch=True)
        assert values(licensed) == values(licensed, as_of="2021-01-01") == truth, kind
    assert_a_rebuild_agrees(licensed.home, "macro_series_observations", "macro_series_vintages")


def test_the_next_sync_asks_again_after_a_short_reply(licensed):
    spoil(licensed.server, lambda rows: rows[-1:], only_current=True)
    publish(licensed, {"2020-01-01": "8"})
    assert "lacks 60 of the 60 rows" in licensed.poll("quarantined").cause
    spoil(licensed.server, lambda rows: rows)
    licensed.home.rara("sync")
    assert (len(values(licensed)), licensed.home.json("quarantine")) == (61, [])
