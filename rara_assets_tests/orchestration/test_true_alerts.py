"""An alert says no more than is so, and advice in the UI can be followed there."""

from datetime import date

from rara_assets.testing.finra import SERVER_ERROR
from rara_assets.testing.synthetic.finra import file_of
from rara_assets_tests.datasets.lane.lanes import Lane
from rara_assets_tests.orchestration.conftest import small_file
from rara_assets_tests.orchestration.test_watch import hook  # noqa: F401

MON = date(2026, 3, 9)
SYNC_MONDAY = ("sync", "finra", "--from", MON, "--to", MON)


def test_a_source_has_not_recovered_while_its_document_is_unread(home, request, ticks):
    lane = Lane(home, "folder")
    lane.write("cut.pdf", "%PDF-1.4 cut off")
    received, daemon = request.getfixturevalue("hook").received, ticks()

    def events_after_sync(exit_code=0):
        home.rara("sync", exit_code=exit_code)
        daemon.sensor("rara_alerts")
        return [each["event"] for each in received]

    assert events_after_sync(1) == ["failure"]
    lane.write("page.md", "One.")
    assert events_after_sync() == ["failure"]
    next(home.root.parent.rglob("page.md")).with_name("cut.pdf").unlink()
    assert events_after_sync() == ["failure", "recovered"]


def test_a_backfills_recovery_speaks_only_of_its_days(home, finra, hook, ticks):  # noqa: F811
    finra.publish(MON, small_file(MON))
    finra.reply_next(SERVER_ERROR, times=2)
    daemon = ticks()
    home.rara(*SYNC_MONDAY, exit_code=1)
    home.rara(*SYNC_MONDAY)
    daemon.sensor("rara_alerts")
    assert hook.received[-1]["text"] == f"RARA: finra has loaded {MON} to {MON}."


def test_a_failure_in_the_ui_names_the_launchpads_setting(home, finra):
    finra.publish(MON, file_of(MON, [f"S{number}|1|0|20|Q" for number in range(200)]))
    home.backfill("finra", MON)
    finra.publish(MON, file_of(MON, ["S1|1|0|20|Q"]))
    home.rara(*SYNC_MONDAY, "--refetch", exit_code=1)
    shown = home.value("SELECT event FROM dagster.event_logs WHERE dagster_event_type = 'STEP_FAILURE'")
    assert "--allow-deletes" in shown and "allow_deletes: true" in shown
