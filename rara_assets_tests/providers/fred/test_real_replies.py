"""Recorded replies of FRED."""

import json
from datetime import date
from decimal import Decimal

import pytest

from rara_assets.contracts import clock
from rara_assets.testing.server import Reply

OBSERVATIONS = "/observations"


def number(text):
    return None if text == "." else Decimal(text)


def rows_of(samples, name):
    return json.loads((samples / f"fred/{name}.json").read_bytes())["observations"]


def values_of(samples, name):
    return {row["date"]: number(row["value"]) for row in rows_of(samples, name)}


def replay(recorded, samples, name):
    recorded.server.reply_next(Reply((samples / f"fred/{name}.json").read_bytes()), path=OBSERVATIONS)
    recorded.poll(refetch=True)


@pytest.mark.parametrize("size", [2000, 17])
def test_any_window_size_gives_gdps_3201_spans(recorded, samples, size):
    recorded.configure(vintages_per_request=size)
    recorded.poll()
    expected = [
        (row["realtime_start"], row["realtime_end"], row["date"], number(row["value"]))
        for row in rows_of(samples, "GDP.all-vintages")
    ]
    assert len(expected) == 3201
    assert recorded.spans("GDP") == expected
    assert len(recorded.windows_asked()) == -(-395 // size)
    assert recorded.current("GDP") == values_of(samples, "GDP.observations.2024-12-19")
    known = """SELECT value FROM macro_series_vintages WHERE observation_date = '2008-10-01'
               AND available_at <= %s ORDER BY realtime_start DESC LIMIT 1"""
    days = (date(2009, 1, 29), date(2009, 1, 30), date(2009, 3, 1))
    assert [recorded.home.sql(known, [clock.end_of_day(day)]) for day in days] == [
        [],
        [{"value": Decimal("14264.6")}],
        [{"value": Decimal("14200.3")}],
    ]


def test_two_years_of_revisions_reach_back_to_2008_and_the_old_values_stay(recorded, samples):
    recorded.server.today = date(2022, 10, 3)
    recorded.poll()
    old = values_of(samples, "GDP.observations.2022-10-03")
    assert recorded.current("GDP") == old
    recorded.server.today = date(2024, 10, 30)
    recorded.poll()
    assert recorded.current("GDP") == values_of(samples, "GDP.observations.2024-10-30")
    history = recorded.home.sql("SELECT * FROM macro_series_observations_history ORDER BY observation_date")
    assert (len(history), history[0]["observation_date"].year) == (52, 2008)
    assert all(row["value"] == old[str(row["observation_date"])] for row in history)


def test_the_same_values_under_another_stamp_change_no_row_and_no_file(recorded, samples):
    recorded.server.today = date(2022, 10, 11)
    replay(recorded, samples, "GDP.observations.2022-10-03")
    before = recorded.stored()
    replay(recorded, samples, "GDP.observations.2022-10-11")
    assert (
        recorded.home.value("SELECT max(version) FROM raw_objects WHERE object_key = 'series/GDP.json'") == 2
    )
    assert recorded.stored() == before


def test_daily_and_weekly_series_keep_their_dates_gaps_and_words(recorded, samples):
    recorded.server.today = date(2026, 11, 12)
    recorded.configure(series=["DGS10", "WGS10YR"])
    recorded.poll()
    assert recorded.current("DGS10") == values_of(samples, "DGS10.observations.2026-11-12")
    assert recorded.current("DGS10")["2026-10-12"] is None
    assert recorded.current("WGS10YR") == values_of(samples, "WGS10YR.observations.2025-01-20")
    described = recorded.home.sql(
        "SELECT DISTINCT frequency, units FROM macro_series_observations ORDER BY 1"
    )
    assert [tuple(row.values()) for row in described] == [
        ("Daily", "Percent"),
        ("Weekly, Ending Friday", "Percent"),
    ]


@pytest.mark.parametrize(
    ("name", "status", "advice"),
    [
        ("400.bad-key.json", "failed_terminal", "Correct FRED_API_KEY"),
        ("400.unknown-series.json", "failed_terminal", "GDP: FRED has no such series. Look its id up"),
        ("400.realtime-end-in-future.json", "failed_terminal", "can not be after today's date"),
        ("429.json", "failed_retriable", "lower requests_per_second"),
        ("500.json", "failed_retriable", "sync again later"),
        ("504.html", "failed_retriable", "sync again later"),
    ],
)
def test_each_recorded_error_gets_its_state_and_advice(recorded, samples, name, status, advice):
    recorded.configure(retries=0)
    recorded.server.reply_next(Reply((samples / f"fred/error.{name}").read_bytes(), int(name[:3])))
    assert advice in recorded.poll(status).cause
    assert not recorded.home.files("data/raw")
