"""A table with no copy in PostgreSQL: its history, late versions, and files ahead of the manifest."""

from collections import Counter

import pytest

from rara_assets.providers.alpaca.provider import Alpaca
from rara_assets.storage.disk import Disk
from rara_assets.tables import merge
from rara_assets.testing.alpaca import AlpacaStandIn
from rara_assets_tests.providers.alpaca.test_bars import MON, TUE, WED, bar, reply

FILE = f"data/parquet/market_bars_daily/trading_date={MON}/part-000.parquet"


def state(desk, close):
    desk.server.reply_next(reply("AAA", [] if close is None else [bar(MON, close)]), path="AAA")
    return desk.confirm(MON) if close is None else desk.backfill(MON, refetch=True)


def checksums(desk):
    return {path: sha256 for path, (*_, sha256) in desk.home.files("data/parquet").items()}


def assert_manifest_holds(desk):
    listed = desk.home.sql("SELECT path, sha256 FROM parquet_manifest")
    assert {row["path"]: row["sha256"] for row in listed} == checksums(desk)


@pytest.fixture
def desk(make_desk):
    return make_desk(["AAA", "BBB"], AlpacaStandIn.synthetic(["BBB"]))


def test_corrected_and_removed_bars_go_to_history(desk):
    for close in (1, 2, None, 1):
        state(desk, close)
        assert desk.read().filter(symbol="AAA")["close"].to_list() == ([close] if close else [])
    history = desk.read("daily_history")
    assert history["close"].to_list() == [1, 2]
    assert [path.rpartition("/")[2] for path in history["superseded_by"]] == ["AAA.v2.json", "AAA.v3.json"]
    assert history["available_at"][1] == history["ingested_at"][1] == history["available_until"][0]
    assert_manifest_holds(desk)


def test_a_file_that_loses_its_last_bar_stays_readable(make_desk):
    desk = make_desk(["AAA"], AlpacaStandIn())
    for close in (1, None, 2):
        state(desk, close)
        assert desk.read()["close"].to_list() == ([close] if close else [])
        assert_manifest_holds(desk)


def test_a_version_that_loads_late_is_folded_in_at_its_place(desk):
    for close in (1, 2, 3):
        state(desk, close)
    files = desk.home.files("data/parquet")
    desk.home.execute("UPDATE raw_objects SET state = 'saved' WHERE raw_path LIKE '%AAA.v2.json'")
    desk.backfill(MON)
    assert desk.home.files("data/parquet") == files


def test_a_file_ahead_of_the_manifest_is_not_folded_twice(desk):
    state(desk, 1)
    desk.home.execute("ALTER TABLE parquet_manifest ADD CONSTRAINT full_up CHECK (false) NOT VALID")
    with pytest.raises(Exception, match="full_up"):
        state(desk, 2)
    assert desk.read()["close"][0] == 2
    desk.home.execute("ALTER TABLE parquet_manifest DROP CONSTRAINT full_up")
    desk.backfill(MON)
    assert (desk.read()["close"][0], desk.read("daily_history")["close"].to_list()) == (2, [1])
    assert_manifest_holds(desk)


def test_a_damaged_file_is_made_again_from_raw(desk):
    state(desk, 1)
    (desk.home.root / FILE).write_bytes(b"PAR1")
    assert "rara rebuild" in desk.home.rara("bars", "AAA", exit_code=1).stderr
    state(desk, 2)
    assert (desk.read().height, desk.read("daily_history").height) == (2, 1)
    assert_manifest_holds(desk)


@pytest.mark.parametrize("timeframe", ["1D", "1Hour"])
def test_a_rebuild_parses_a_long_page_no_more_often_for_more_days(make_desk, monkeypatch, timeframe):
    desk, parses, parse = make_desk(["AAA", "BBB", "CCC"], timeframes=[timeframe]), Counter(), Alpaca.parse
    desk.backfill("2026-03-02", "2026-03-11")
    desk.server.reply_next(reply("BBB", []), path="BBB")
    desk.confirm(TUE)
    expected = checksums(desk)
    assert any("_history/" in path for path in expected)
    for path in expected:
        (desk.home.root / path).unlink()

    def counted(provider, raw):
        parses[raw.sidecar.raw_path] += 1
        return parse(provider, raw)

    monkeypatch.setattr(Alpaca, "parse", counted)
    monkeypatch.setattr("rara_assets.tables.loader._ROWS_PER_BATCH", 1)
    monkeypatch.setattr(merge, "_PARTITIONS_AT_ONCE", 2)
    desk.home.rara("rebuild")
    assert checksums(desk) == expected
    assert max(count for path, count in parses.items() if "corporate_actions" not in path) <= 2


def test_a_crash_between_pages_is_finished_under_the_same_names(make_desk, monkeypatch):
    clean, crashed = (make_desk(["AAA"], name=name, timeframes=["1Hour"]) for name in "ab")
    clean.server.page_bars = crashed.server.page_bars = 9
    clean.backfill(MON, WED)
    rename = Disk.rename

    def fail_second_page(disk, path, new_path):
        if new_path.endswith("page2.json.meta.json"):
            raise OSError("the disk is gone")
        rename(disk, path, new_path)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="gone"):
        patch.setattr(Disk, "rename", fail_second_page)
        crashed.backfill(MON, WED)
    crashed.backfill(TUE, WED)
    varying = ("run_id", "ingested_at")
    assert crashed.read("intraday").drop(varying).equals(clean.read("intraday").drop(varying))
