"""Syncing from the stand-in: reruns, corrections and the provider's faults."""

import json
from datetime import UTC, date, datetime
from decimal import Decimal

import polars as pl
import pytest
import time_machine

from rara_assets.testing import finra as faults
from rara_assets.testing.server import Reply
from rara_assets.testing.synthetic.finra import file_of

MON, TUE, WED, THU = (date(2026, 3, day) for day in (9, 10, 11, 12))
A = ["AAA|10.500000|0|20|Q,N", "BBB|1|0|2|Q", "CCC|3|1|4|N"]
B = ["AAA|11|0|20|Q,N", "BBB|1|0|2|Q", "DDD|5|0|0|N"]
ROW_VERSIONS = (
    "SELECT symbol, ctid::text, xmin::text FROM short_sale_volume_daily ORDER BY trade_date, symbol"
)


def sync(home, first=MON, last=WED, *more, exit_code=0):
    return home.rara("sync", "finra", "--from", first, "--to", last, *more, exit_code=exit_code)


def publish_week(finra):
    for day in (MON, TUE, WED):
        finra.publish(day, file_of(day, A))


def days_held(home):
    return [
        row["trade_date"]
        for row in home.sql("SELECT DISTINCT trade_date FROM short_sale_volume_daily ORDER BY 1")
    ]


def current(home):
    """The same in PostgreSQL, Parquet and staging."""
    columns = ["symbol", "short_volume", "raw_path"]
    stored = [
        tuple(row.values())
        for row in home.sql(f"SELECT {', '.join(columns)} FROM short_sale_volume_daily ORDER BY 1")
    ]
    assert pl.read_parquet(home.root / "data/parquet/finra_short_volume").select(columns).rows() == stored
    staged = (home.root / f"data/staging/finra/{MON}/short_volume/{MON}.jsonl").read_text().splitlines()
    assert [(record["symbol"], record["short_volume"]) for record in map(json.loads, staged)] == [
        row[:2] for row in stored
    ]
    return [(symbol, volume, path.rpartition(str(MON))[2]) for symbol, volume, path in stored]


def history(home):
    found = home.sql("SELECT * FROM short_sale_volume_daily_history ORDER BY superseded_at, symbol")
    return [
        (row["symbol"], row["short_volume"], row["superseded_by"].rpartition(str(MON))[2]) for row in found
    ]


def test_a_run_passes_through_its_states_and_writes_the_contract(home, finra):
    publish_week(finra)
    sync(home)
    (run,) = home.sql("SELECT * FROM job_runs")
    assert run["run_id"].endswith("Z_finra_short_volume_backfill_001")
    assert [
        row["status"] for row in home.sql("SELECT status FROM job_run_transitions ORDER BY created_at")
    ] == [*("created", "running", "raw_saved", "staged", "structured_written", "validated", "completed")]
    raw_path = f"data/raw/finra/{run['created_at'].date()}/short_volume/{WED}.txt"
    sidecar = json.loads((home.root / f"{raw_path}.meta.json").read_text())
    assert sidecar | {"fetched_at": None, "sha256": None, "checkpoints": None} == {
        "format_version": 1,
        "run_id": run["run_id"],
        "job_name": "finra_short_volume_backfill",
        "source": "finra",
        "source_url": f"{finra.url}/equity/regsho/daily/CNMSshvol20260311.txt",
        "http_status": 200,
        "fetched_at": None,
        "content_type": "text/plain",
        "payload_bytes": len(finra.file(WED)),
        "sha256": None,
        "mode": "backfill",
        "source_identifier": {"trade_date": "2026-03-11", "facility": "CNMS"},
        "parser_hint": {"object_type": "finra_short_volume"},
        "raw_path": raw_path,
        "object_key": "short_volume/2026-03-11.txt",
        "version": 1,
        "previous_sha256": None,
        "sequence": 3,
        "logical_date": "2026-03-11",
        "replace": False,
        "parent": None,
        "parts": {},
        "checkpoints": None,
    }
    staged = json.loads(
        (home.root / f"data/staging/finra/{WED}/short_volume/{WED}.jsonl").read_text().splitlines()[0]
    )
    assert datetime.fromisoformat(staged.pop("ingested_at")) == datetime.fromisoformat(sidecar["fetched_at"])
    assert staged == {
        "trade_date": "2026-03-11",
        "symbol": "AAA",
        "facility": "CNMS",
        "short_volume": 10.5,
        "short_exempt_volume": 0,
        "total_volume": 20,
        "short_volume_ratio": 0.525,
        "market": "Q,N",
        "available_at": "2026-03-11T22:00:00Z",
        "source": "finra",
        "run_id": run["run_id"],
        "raw_path": raw_path,
        "raw_sha256": sidecar["sha256"],
    }
    path = f"data/parquet/finra_short_volume/trade_date={WED}/part-000.parquet"
    (listed,) = home.sql("SELECT sha256, rows, inputs, run_id FROM parquet_manifest WHERE path = %s", [path])
    assert listed == {
        "sha256": home.files()[path][2],
        "rows": 3,
        "inputs": [raw_path],
        "run_id": run["run_id"],
    }
    assert "trade_date" not in pl.read_parquet_schema(home.root / path)


def test_a_rerun_rewrites_nothing(home, finra):
    publish_week(finra)
    sync(home)
    before = home.files(), home.sql(ROW_VERSIONS)
    assert "Up to date" in sync(home).stdout
    assert (len(finra.requests), home.value("SELECT count(*) FROM job_runs")) == (3, 1)
    refetched = sync(home, MON, WED, "--refetch")
    assert refetched.stderr.count("warning") == 1 and "3 objects were already held" in refetched.stderr
    assert len(finra.requests) == 6
    assert (home.files(), home.sql(ROW_VERSIONS)) == before


def test_a_correction_changes_only_what_differs_and_a_b_a_ends_with_a(home, finra):
    finra.publish(MON, file_of(MON, A))
    sync(home, MON, MON)
    untouched = home.sql(ROW_VERSIONS)[1]
    created_at = home.value("SELECT max(created_at) FROM short_sale_volume_daily")

    finra.publish(MON, file_of(MON, B))
    assert "has changed. Version 2" in sync(home, MON, MON, "--refetch").stderr
    assert current(home) == [("AAA", 11, ".v2.txt"), ("BBB", 1, ".txt"), ("DDD", 5, ".v2.txt")]
    assert history(home) == [("AAA", Decimal("10.5"), ".v2.txt"), ("CCC", 3, ".v2.txt")]
    aaa, bbb, ddd = home.sql("SELECT * FROM short_sale_volume_daily ORDER BY symbol")
    assert aaa["created_at"] == created_at < aaa["updated_at"]
    assert aaa["available_at"] == aaa["ingested_at"] == ddd["available_at"] > bbb["available_at"]
    assert ddd["short_volume_ratio"] is None

    finra.publish(MON, file_of(MON, A))
    sync(home, MON, MON, "--refetch")
    assert current(home) == [("AAA", Decimal("10.5"), ".v3.txt"), ("BBB", 1, ".txt"), ("CCC", 3, ".v3.txt")]
    assert history(home)[2:] == [("AAA", 11, ".v3.txt"), ("DDD", 5, ".v3.txt")]
    assert untouched in home.sql(ROW_VERSIONS)
    assert home.value("SELECT count(*) FROM raw_objects") == 3


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (file_of(TUE, A)[:-12], "cut off"),
        (file_of(TUE, A).replace(b"\r\n3\r\n", b"\r\n4\r\n"), "counts 4 rows, but it has 3"),
        (faults.HTML_PAGE.body, "HTML"),
        (b"", "empty"),
        (file_of(MON, A), "holds 2026-03-09"),
        (file_of(TUE, []), "no rows"),
        (file_of(TUE, ["A" * 3000 + "|1|0|2|Q"]), "overlong symbol"),
    ],
    ids=["cut", "miscounted", "html", "empty", "other-day", "no-rows", "long"],
)
def test_a_bad_file_is_quarantined_while_the_others_load(home, finra, content, reason):
    publish_week(finra)
    finra.publish(TUE, content)
    assert reason in sync(home, exit_code=1).stderr
    assert days_held(home) == [MON, WED]
    (entry,) = home.json("quarantine")
    assert reason in entry["reason"] and (home.root / entry["path"]).read_bytes() == content
    assert [run["status"] for run in home.json("failures")] == ["quarantined"]


def test_a_quarantined_day_is_asked_for_again_until_it_is_good(home, finra):
    publish_week(finra)
    whole = finra.cut_off(TUE)
    sync(home, exit_code=1)
    sync(home, exit_code=1)
    (entry,) = home.json("quarantine")
    finra.publish(TUE, whole)
    home.rara("quarantine", "retry", entry["id"])
    assert (days_held(home), home.json("quarantine")) == ([MON, TUE, WED], [])
    assert sorted(finra.requested_days) == [MON, TUE, TUE, TUE, WED]


def test_a_repeated_row_is_kept_once_with_one_warning(home, finra):
    finra.publish(MON, file_of(MON, [*A, A[0], A[1]]))
    assert "2 rows were repeated" in sync(home, MON, MON).stderr
    assert len(current(home)) == 3


def test_a_holiday_is_no_failure(home, finra):
    for day in (date(2020, 12, 24), date(2020, 12, 28)):
        finra.publish(day, file_of(day, A))
    sync(home, "2020-12-24", "2020-12-28")
    assert "closed" in sync(home, "2020-12-25", "2020-12-27").stdout
    assert len(finra.requests) == 2


def test_an_overdue_day_stays_open_and_is_tried_again(home, finra):
    publish_week(finra)
    late = finra.withhold(TUE)
    assert "not published yet" in sync(home, exit_code=1).stderr
    assert [run["status"] for run in home.json("failures")] == ["failed_retriable"]
    finra.publish(TUE, late)
    sync(home)
    assert (days_held(home), finra.requested_days[3:]) == ([MON, TUE, WED], [TUE])


def test_catching_up_waits_for_the_evening_and_then_looks_back(home, finra):
    publish_week(finra)
    home.configure((home.root / "rara.toml").read_text() + f"start = {MON}\n")
    with time_machine.travel(datetime(2026, 3, 12, 15, tzinfo=UTC)):
        home.rara("sync")
        assert "Up to date" in home.rara("sync").stdout
    assert sorted(finra.requested_days) == [MON, TUE, WED]
    with time_machine.travel(datetime(2026, 3, 12, 21, 30, tzinfo=UTC)):
        assert "not published yet" in home.rara("sync").stderr
        assert home.json("status")[0]["gaps"] == [str(THU)]
        finra.publish(THU, file_of(THU, A))
        finra.publish(TUE, file_of(TUE, B))
        home.rara("sync")
        assert home.json("status")[0]["gaps"] == []
    assert home.value("SELECT count(*) FROM short_sale_volume_daily WHERE symbol = 'DDD'") == 1


def test_without_a_start_no_day_is_skipped_after_a_long_break(home, finra):
    for offset in range(120):
        day = date.fromordinal(date(2026, 1, 1).toordinal() + offset)
        finra.publish(day, file_of(day, A[:1]))
    for month in (2, 4):
        with time_machine.travel(datetime(2026, month, 20, 12, tzinfo=UTC)):
            home.rara("sync")
    sessions = "SELECT count(*) FROM trading_days WHERE trading_date BETWEEN '2026-01-21' AND '2026-04-19'"
    assert len(days_held(home)) == home.value(sessions)


@pytest.mark.parametrize(
    "fault", [faults.SERVER_ERROR, Reply(b"x" * 100, hang_up_after=10)], ids=["503", "dropped"]
)
def test_a_passing_fault_is_retried(home, finra, fault):
    publish_week(finra)
    finra.reply_next(fault, path="20260310")
    assert home.backfill("finra", MON, WED).status == "completed"
    assert days_held(home) == [MON, TUE, WED]


def test_a_block_page_is_a_failure_and_not_an_absent_file(home, finra):
    finra.reply_next(faults.BLOCKED, times=99)
    assert "block page" in sync(home, "2026-01-02", WED, exit_code=1).stderr
    assert [run["status"] for run in home.json("failures")] == ["failed_terminal"]
    assert len(finra.requests) <= 16


def test_facilities_share_a_day_without_touching_each_other(home, finra):
    home.configure((home.root / "rara.toml").read_text() + 'facilities = ["cnms", "FNSQ", "FNRA"]\n')
    finra.publish(MON, file_of(MON, A))
    for rows in (["AAA|1|0|2|Q", "ZZZ|1|0|2|Q"], ["AAA|1|0|2|Q"]):
        finra.publish(MON, file_of(MON, rows), "FNSQ")
        assert home.backfill("finra", MON, refetch=True).status == "completed"
    stored = pl.read_parquet(home.root / "data/parquet/finra_short_volume")
    assert stored.select("symbol", "facility").rows() == [
        ("AAA", "CNMS"),
        ("AAA", "FNSQ"),
        ("BBB", "CNMS"),
        ("CCC", "CNMS"),
    ]
    assert f"data/staging/finra/{MON}/short_volume/{MON}.FNSQ.jsonl" in home.files()
    assert "Up to date" in sync(home, MON, MON).stdout
