"""Dagster's UI has no login, so a document's name reaches none of its tables."""

import pytest

from rara_assets.orchestration import alerts
from rara_assets.orchestration.instance import dagster_home
from rara_assets.testing.fake_connector import FakeConnector
from rara_assets_tests.datasets.lane.lanes import Lane

NAME = "layoffs"


def shown_in_dagster(home):
    tables = home.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'dagster'")
    return str([home.sql(f"SELECT each::text FROM dagster.{table['tablename']} each") for table in tables])


def test_an_unreadable_document_is_named_only_to_the_owner(home):
    lane = Lane(home, "folder")
    lane.write(f"{NAME}.pdf", "%PDF-1.4 cut off", 0o600)
    assert NAME in home.rara("sync", exit_code=1).stderr
    home.rara("quarantine", "retry", lane.quarantine()[0]["quarantine_id"], exit_code=1)
    assert NAME in home.rara("failures").stdout
    assert NAME not in (shown := shown_in_dagster(home))
    assert "rara quarantine" in shown


@pytest.mark.parametrize("error", [OSError(5, "Input/output error", NAME), KeyError(NAME)])
def test_a_failure_that_quotes_a_name_reaches_no_event_tick_or_alert(home, ticks, monkeypatch, error):
    def fail(*_):
        raise error

    Lane(home, "fake").source.upsert("a", "text")
    posted = []
    monkeypatch.setenv(alerts.VARIABLE, "http://127.0.0.1/unused")
    monkeypatch.setattr(alerts, "_post", lambda *alert: posted.append(alert))
    monkeypatch.setattr(FakeConnector, "read", fail)
    daemon = ticks()
    assert daemon.sense("notes")
    reason = daemon.sensor("notes_sensor").skip_message
    daemon.sensor("rara_alerts")
    assert "Last time" in reason and len(posted) == 1
    assert NAME in home.rara("failures").stdout
    assert NAME not in f"{reason} {posted} {shown_in_dagster(home)}"


def test_the_state_folder_of_an_older_home_is_closed_to_others(home):
    (folder := home.root / ".rara/dagster").mkdir(parents=True)
    for each in (folder, folder.parent):
        each.chmod(0o755)
    dagster_home(home.open())
    assert [each.stat().st_mode & 0o777 for each in (folder, folder.parent)] == [0o700, 0o700]
