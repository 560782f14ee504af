"""A full disk, a read-only disk, a restart of PostgreSQL, and races."""

import random
import subprocess
import threading
import time
from datetime import date

import pyarrow.parquet as pq
import pytest

import rara_assets
from rara_assets.contracts.states import Mode
from rara_assets.datasets.reading import Dataset
from rara_assets.providers.port import Request
from rara_assets.testing.synthetic.finra import daily_file
from rara_assets_tests.homes import TrialHome
from rara_assets_tests.promises.injection import Child
from rara_assets_tests.promises.scenarios import DAYS, Alpaca, Finra, Folder, Sec
from rara_assets_tests.promises.states import faults, state

RANGE = ("--from", DAYS[0], "--to", DAYS[1], "--refetch")


@pytest.fixture
def remount(home):
    """Puts `data/` on a small disk of its own."""
    (folder := home.root / "data").mkdir()
    try:
        subprocess.run(
            ["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", folder], check=True, capture_output=True
        )
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("this user cannot mount a tmpfs")
    yield lambda options: subprocess.run(["mount", "-o", f"remount,{options}", folder], check=True)
    subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_full_and_a_read_only_disk(play, home, remount):
    scenario = play(Finra)
    scenario.sync()
    before = state(home, exact=True)
    scenario.server.publish(DAYS[0], daily_file(DAYS[0], rows=4000))  # it fits in raw, and not in staging
    remount("ro")
    assert "Read-only file system" in home.rara("sync", "finra", *RANGE, exit_code=1).output
    assert (state(home, exact=True), faults(home)) == (before, [])
    remount("rw")
    confirmed = home.rara("sync", "finra", *RANGE, "--allow-deletes", exit_code=1)
    assert "No space left on device" in confirmed.output
    assert [fault.kind for fault in faults(home)] == ["unfinished"]
    remount("size=8m")
    scenario.sync()
    assert home.value("SELECT count(*) FROM short_sale_volume_daily") == 4001
    assert faults(home) == []


def test_a_full_and_a_read_only_disk_lose_no_deletion_or_revocation(play, home, make_home, remount):
    clean, scenario = play(Folder, make_home("clean")), play(Folder)
    for each in (clean, scenario):
        each.sync()
        each.change()
        each.origin.put("large.txt", random.Random(0).randbytes(1 << 20).hex(" ", 4).encode())
    clean.sync()
    remount("ro")
    assert "Read-only file system" in home.rara("sync", "folder", exit_code=1).output
    remount("rw")
    assert "No space left on device" in home.rara("sync", "folder", exit_code=1).output
    remount("size=32m")
    scenario.sync()
    assert (state(home), faults(home)) == (state(clean.home), [])


@pytest.mark.slow
def test_a_restart_of_postgres_in_mid_run(play, home, tmp_path):
    private = TrialHome(tmp_path / "private", "")
    (private.root / ".env").unlink()
    cluster = private.open().database.cluster
    try:
        play(Finra).sync()
        scenario = play(Finra, private)
        cluster.url()
        scenario.server.latency_seconds = 1
        child = Child(scenario)
        while not scenario.server.requests:
            time.sleep(0.01)
        cluster.stop()
        cluster.url()
        assert "PostgreSQL" in child.report().cause
        scenario.sync()
        assert (state(private), faults(private)) == (state(home), [])
        assert [run["status"] for run in private.json("failures")] == ["failed_retriable"]
    finally:
        cluster.destroy()


@pytest.mark.parametrize("kind", [Alpaca, pytest.param(Sec, marks=pytest.mark.slow), Folder])
def test_two_syncs_of_one_source_equal_one(play, home, make_home, kind):
    alone, raced = play(kind, make_home("alone")), play(kind)
    alone.sync()
    rivals = [Child(raced), Child(raced)]
    assert [each.report().status for each in rivals] == ["completed"] * 2
    expected, found = state(alone.home), state(home)
    assert found == expected
    assert faults(home) == []


def test_overlapping_backfills_under_readers_and_verify(play, home):
    scenario, days = play(Finra), [date(2026, 3, day) for day in (3, 4, 5)]
    problems, reads, is_over = [], [], threading.Event()

    def publish(seed):
        for day in days:
            scenario.server.publish(day, daily_file(day, rows=200, seed=seed))

    def watch(look):
        while not is_over.wait(0.01):
            try:
                look()
                reads.append(look)
            except Exception as error:
                problems.append(error)

    def read_plainly():
        table = pq.read_table(home.root / "data/parquet/finra_short_volume")
        assert table.group_by(["trade_date", "raw_path"]).aggregate([([], "count_all")])[
            "count_all"
        ].to_pylist() == [200] * len(days)

    def read_ours():
        assert len(rara_assets.open(home.root).short_volume(["SYNAAB"])) == len(days)

    def check():
        assert faults(home) == []

    publish(0)
    home.backfill("finra", days[0], days[-1])
    watchers = [threading.Thread(target=watch, args=[look]) for look in (read_plainly, read_ours, check)]
    for watcher in watchers:
        watcher.start()
    try:
        for seed in (1, 2):
            publish(seed)
            spans = (days[:2], days[1:])
            rivals = [Child(scenario, request=Request(Mode.BACKFILL, *span, refetch=True)) for span in spans]
            assert [each.report().status for each in rivals] == ["completed"] * 2
    finally:
        is_over.set()
        for watcher in watchers:
            watcher.join()
    assert (problems, len(set(reads))) == ([], 3)
    assert home.value("SELECT count(*) FROM raw_objects") == 3 * len(days)
    assert home.value("SELECT count(*) FROM short_sale_volume_daily_history") == 2 * 200 * len(days)


def test_a_reader_sees_whole_versions_of_a_dataset_that_is_being_published(play, home):
    scenario, opened, seen = play(Folder), home.open(), set()

    def read():
        return frozenset(
            row["text"].strip() for row in Dataset(opened, "folder", None).stream_documents(None)
        )

    scenario.sync()
    first = read()
    scenario.change()
    sync = Child(scenario)
    while not seen or sync.process.is_alive():
        seen.add(read())
    assert sync.report().status == "completed"
    assert first != (second := read()) and seen <= {first, second}
