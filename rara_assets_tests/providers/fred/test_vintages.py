"""Windows, pages and updates, against the spans that the stand-in holds."""

import json
import random
import shutil
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pytest

from rara_assets.testing.fred import error
from rara_assets.testing.server import Reply
from rara_assets.testing.synthetic.fred import daily_series, revised_series
from rara_assets.upkeep.rebuild import rebuild


def truth(fred, series_id):
    return [
        (*span[:3], None if span.value == "." else Decimal(span.value))
        for span in fred.server.spans(series_id)
    ]


def test_a_series_past_2000_vintages_loads_and_an_update_fetches_only_the_open_window(fred):
    fred.server.add_series(daily_series("RATE", vintages=2100, start=date(2010, 1, 4)))
    fred.configure(series=["RATE"], vintages_per_request=2000)
    fred.poll()
    assert fred.spans("RATE") == truth(fred, "RATE")
    closed, still_open = fred.windows_asked()
    assert (closed[0], still_open[1]) == ("1776-07-04", "9999-12-31")

    fred.server.publish("RATE", {"2010-01-04": "9.5", "2020-05-29": "1"})
    run = fred.poll()
    assert fred.windows_asked() == [still_open]
    assert (len(fred.server.requests), run.counts["raw_saved"], run.counts["raw_duplicates"]) == (4, 4, 0)
    assert fred.spans("RATE") == truth(fred, "RATE")


def test_a_revision_of_an_old_quarter_ends_its_span_without_moving_its_public_time(fred):
    fred.poll()
    query = (
        "SELECT * FROM macro_series_vintages WHERE observation_date = '2016-01-01' ORDER BY realtime_start"
    )
    old = fred.home.sql(query)[-1]
    assert old["available_at"] == datetime(2016, 6, 27, 3, 59, 59, 999_999, UTC)
    fred.server.publish("OUT", {"2016-01-01": "7"})
    fred.poll()
    *_, ended, new = fred.home.sql(query)
    assert (ended["value"], ended["available_at"]) == (old["value"], old["available_at"])
    assert (ended["realtime_end"], new["realtime_start"]) == (date(2020, 5, 31), date(2020, 6, 1))
    assert fred.current("OUT")["2016-01-01"] == new["value"] == 7
    assert fred.home.value("SELECT value FROM macro_series_observations_history") == old["value"]


def test_random_releases_polled_at_random_give_the_true_spans_and_replay_alike(fred, make_home):
    rng, server = random.Random(1), fred.server
    fred.configure(series=["TINY"], vintages_per_request=2)
    for _ in range(8):
        for _ in range(rng.randint(1, 3)):
            server.today += timedelta(rng.choice([0, 0, 1, 1, 5]))
            days = rng.sample(["2020-01-02", "2020-01-03", "2020-01-04"], 2)
            server.publish("TINY", {day: rng.choice(["1", "2", ".", None]) for day in days})
        fred.poll()
        assert fred.spans("TINY") == truth(fred, "TINY")
        assert fred.current("TINY") == {day: value for _, end, day, value in truth(fred, "TINY") if end > "9"}
    backwards = "SELECT count(*) FROM macro_series_vintages_history WHERE superseded_at <= ingested_at"
    assert fred.home.value(backwards) == 0

    empty = make_home("empty")
    shutil.copytree(fred.home.root / "data/raw", empty.root / "data/raw")
    assert [result.status for result in rebuild(empty.open())] == ["completed"]
    for table in ("observations", "observations_history", "vintages", "vintages_history"):
        query = f"SELECT to_jsonb(t) - 'created_at' - 'updated_at' FROM macro_series_{table} t ORDER BY 1"
        assert empty.sql(query) == fred.home.sql(query)


def test_a_vintage_added_to_the_past_reopens_its_window(fred):
    fred.configure(vintages_per_request=10)
    fred.poll()
    windows = fred.windows_asked()
    fred.server.publish("OUT", {"2015-01-01": "3"}, on=date(2017, 6, 1))
    fred.server.publish("OUT", {})
    fred.poll()
    assert fred.windows_asked()[0][0] == windows[1][0]
    assert fred.spans("OUT") == truth(fred, "OUT")


@pytest.mark.parametrize("limit", ["max_vintages", "timeout_vintages"])
def test_a_window_that_is_refused_or_times_out_is_halved(fred, limit):
    setattr(fred.server, limit, 10)
    fred.poll()
    assert len(fred.windows_asked()) == 2 + 4
    assert fred.spans("OUT") == truth(fred, "OUT")


def test_pages_are_followed_until_the_count_and_each_row_names_its_own(fred):
    fred.server.page_rows = 7
    fred.poll()
    assert fred.spans("OUT") == truth(fred, "OUT")
    pages = fred.home.sql("SELECT raw_path, count(*) FROM macro_series_observations GROUP BY 1 ORDER BY 1")
    assert [(row["raw_path"].rpartition("/")[2], row["count"]) for row in pages] == [
        ("OUT.json", 7),
        ("OUT.offset-7.json", 5),
    ]


def test_a_series_without_vintages_loads_and_is_public_from_its_fetching(fred):
    fred.server.add_series(revised_series("PLAIN", years=range(2018, 2019)), has_vintages=False)
    fred.configure(series=["PLAIN"])
    fred.poll()
    assert (len(fred.current("PLAIN")), fred.spans("PLAIN")) == (4, [])
    assert fred.home.value("SELECT bool_and(available_at = ingested_at) FROM macro_series_observations")


def test_a_damaged_window_removes_nothing_and_is_fetched_again(fred):
    fred.configure(vintages_per_request=10)
    fred.poll()
    before = fred.spans("OUT")
    next(fred.home.root.glob("data/raw/fred/*/vintages/OUT/1776*[0-9].json")).write_text("{}")
    fred.server.publish("OUT", {"2016-01-01": "7"})
    fred.poll("quarantined")
    assert fred.spans("OUT") == before
    fred.poll()
    assert fred.spans("OUT") == truth(fred, "OUT")


@pytest.mark.parametrize("reply", [Reply(b"", 404), error(400, "No vintage dates exist for the period.")])
def test_current_values_load_with_a_warning_where_no_vintage_dates_are_served(fred, reply):
    fred.server.reply_next(reply, path="vintagedates")
    fred.poll()
    assert (len(fred.current("OUT")), fred.spans("OUT")) == (12, [])
    assert "no vintages of OUT" in fred.home.value("SELECT message FROM job_run_logs")


def test_an_archive_that_goes_missing_is_a_failure(fred):
    fred.poll()
    fred.server.publish("OUT", {"2016-01-01": "7"})
    fred.server.reply_next(Reply(b"", 404), path="vintagedates")
    fred.poll("failed_terminal")
    fred.poll()
    assert fred.spans("OUT") == truth(fred, "OUT")


@pytest.mark.parametrize(("emptied", "status"), [(0, "completed"), (1, "quarantined")])
def test_only_the_oldest_windows_may_be_empty(fred, emptied, status):
    fred.configure(vintages_per_request=10)
    fred.poll()
    start, end = fred.windows_asked()[emptied]
    empty = {"realtime_start": start, "realtime_end": end, "count": 0, "offset": 0, "observations": []}
    answer = fred.server.answer
    fred.server.answer = lambda request: (
        Reply(json.dumps(empty).encode()) if request.query.get("realtime_start") == start else answer(request)
    )
    fred.poll(status, refetch=True)
    assert (min(span[0] for span in fred.spans("OUT")) > end) == (status == "completed")


def test_an_archive_that_begins_after_its_first_dates_gives_the_rest(fred):
    fred.configure(vintages_per_request=10)
    answer = fred.server.answer
    refusal = error(400, "The series does not exist in ALFRED but may exist in FRED.")
    fred.server.answer = lambda request: (
        refusal if request.query.get("realtime_start") == "1776-07-04" else answer(request)
    )
    fred.poll()
    begins = fred.windows_asked()[1][0]
    assert fred.spans("OUT") == [(max(s[0], begins), *s[1:]) for s in truth(fred, "OUT") if s[1] >= begins]
