"""A wait is bounded by what was asked. A time written 30 days ahead stands for a wrong clock."""

from datetime import date

import pytest

from rara_assets.testing.finra import SERVER_ERROR
from rara_assets.transport import pacer
from rara_assets_tests.orchestration.conftest import add_settings, small_file

MON, TUE = date(2026, 3, 9), date(2026, 3, 10)


def write_rate_limits_in_the_future(home):
    columns = home.sql(
        """SELECT column_name FROM information_schema.columns
           WHERE table_name = 'rate_limits' AND data_type LIKE 'timestamp%%'"""
    )
    for (name,) in (column.values() for column in columns):
        home.execute(f"UPDATE rate_limits SET {name} = {name} + interval '30 days'")


def test_a_sync_under_a_wrong_clock_pauses_no_later_one(home, finra):
    for day in (MON, TUE):
        finra.publish(day, small_file(day))
    home.backfill("finra", MON)
    write_rate_limits_in_the_future(home)
    assert home.backfill("finra", TUE).status == "completed"


def test_a_pause_that_was_asked_for_still_holds_and_runs_down(home):
    with home.open().database.connect() as connection:
        pacer.pause(connection, "finra", 600)
        write_rate_limits_in_the_future(home)
        first, second = (pacer.reserve(connection, "finra", 1, 120) for _ in range(2))
    assert 500 < second < first <= 600.1


@pytest.mark.parametrize("ahead", ["postgres", "ours"])
def test_a_back_off_lasts_as_long_as_it_should(home, finra, ticks, ahead):
    finra.publish(MON, small_file(MON))
    add_settings(home, f"start = {MON}\n")
    finra.reply_next(SERVER_ERROR, times=2)
    daemon = ticks("2026-03-09 19:00")
    if ahead == "ours":
        daemon.wait(hours=12)
    assert daemon.sense("finra")
    if ahead == "ours":
        daemon.wait(hours=-12)
    else:
        home.execute("UPDATE job_runs SET finished_at = finished_at + interval '30 days'")
    assert daemon.sense("finra") == []
    daemon.wait(seconds=11)
    assert daemon.sense("finra") == [(MON, MON)]
