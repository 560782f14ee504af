"""The short cuts that keep large homes and long ranges quick."""

import os

import dagster as dg

from rara_assets.orchestration.instance import open_instance
from rara_assets.raw import checkpoints
from rara_assets.testing.sec import SecStandIn
from rara_assets_tests.providers.sec.scenario import poll, starts_no_run, turn_on

RAW = dg.AssetKey(["sec", "raw"])


def test_an_idle_sync_and_tick_read_neither_other_filings_nor_raw_folders(home, ticks, monkeypatch):
    read, listed, coverage, scandir = set(), [], checkpoints.coverage, os.scandir

    def noted_coverage(*arguments):
        read.update(found := coverage(*arguments))
        return found

    with SecStandIn.synthetic() as edgar:
        turn_on(home, edgar)
        poll(home)
        home.execute(
            """INSERT INTO source_checkpoints (source, stream, entity, run_id)
               VALUES ('sec', 'accessions', 'of another company', '')"""
        )
        daemon = ticks()
        monkeypatch.setattr(checkpoints, "coverage", noted_coverage)
        monkeypatch.setattr(os, "scandir", lambda path=".": listed.append(str(path)) or scandir(path))
        assert starts_no_run(home)
        assert daemon.sensor("sec_sensor").skip_message == "Nothing has changed."
    assert "0009900001-24-000001" in read and "of another company" not in read
    assert [path for path in listed if "data/raw" in path] == []


def test_days_that_share_a_stored_event_keep_their_own_partition_and_metadata(home):
    days = [f"2024-01-{day}" for day in range(20, 29)]
    with SecStandIn.synthetic() as edgar:
        turn_on(home, edgar)
        home.rara("sync", "sec", "--from", days[0], "--to", days[-1])
    with open_instance(home.open()) as instance:
        (run,) = instance.get_runs()
        events = [entry.dagster_event for entry in instance.all_logs(run.run_id) if entry.dagster_event]
        assert instance.get_materialized_partitions(RAW) >= set(days)
    of_raw = [event for event in events if event.asset_key == RAW and event.partition in days]
    assert [event.partition for event in of_raw if event.is_asset_materialization_planned] == days
    made = [event.materialization for event in of_raw if event.is_step_materialization]
    assert [(each.partition, each.metadata["files"].value) for each in made] == [
        (day, 4 if day == "2024-01-24" else 0) for day in days
    ]
