"""A selection does just what it says and repairs what it selects, and green means that the data is there."""

import random
import shutil
from datetime import date, datetime, timedelta

import pytest
import time_machine
from dagster._core.definitions.job_base import InMemoryJob
from dagster._core.execution.api import execute_run

from rara_assets.contracts import clock
from rara_assets.orchestration.names import range_tags
from rara_assets.testing.synthetic.fred import SyntheticSeries
from rara_assets.upkeep.verify import verify
from rara_assets_tests.datasets.lane.lanes import Lane
from rara_assets_tests.orchestration.conftest import add_settings, small_file
from rara_assets_tests.orchestration.selecting import cause_of, graph_of
from rara_assets_tests.research.conftest import market  # noqa: F401

DAYS = MON, TUE, WED, THU = [date(2026, 3, day) for day in range(9, 13)]
STAGES = ("raw", "staging", "structured")
ALL = " ".join(STAGES)
DOCUMENT_STAGES = "raw normalized retrieval dataset_version"


@pytest.fixture
def graph(home, finra):
    add_settings(home, f"start = {MON}\n")
    for day in DAYS:
        finra.publish(day, small_file(day))
    with graph_of(home, "finra") as graph:
        yield graph


def files(home, stage, day):
    folder = {"raw": f"raw/finra/*/*/{day}.txt", "staging": f"staging/finra/{day}/*/*.jsonl"}
    return [*home.root.glob("data/" + folder.get(stage, f"parquet/*/*_date={day}/*.parquet"))]


def days_with(home, stage):
    return [day for day in DAYS if files(home, stage, day)]


def test_a_day_without_raw_fails_alone_and_says_what_to_do(home, graph):
    graph.run("raw", MON)
    for stage in STAGES[1:]:
        assert f"nothing for {TUE}. Materialize finra/raw first" in graph.run(stage, MON, TUE)
        assert graph.statuses(stage, DAYS) == "MF.."


def test_only_the_selected_days_are_loaded_and_a_sync_finishes_the_rest(home, graph):
    graph.run("raw", MON, THU)
    graph.run("staging structured", MON)
    graph.run(ALL, WED)
    assert days_with(home, "staging") == days_with(home, "structured") == [MON, WED]
    assert [graph.statuses(stage, DAYS) for stage in STAGES] == ["MMMM", "M.M.", "M.M."]
    home.rara("sync", "finra", "--from", THU, "--to", THU)
    assert days_with(home, "structured") == DAYS
    assert [graph.statuses(stage, DAYS) for stage in STAGES] == ["MMMM"] * 3


def test_rows_reach_the_tables_through_staging_even_if_it_is_not_selected(home, graph):
    graph.run("raw", MON, TUE)
    assert graph.run("structured", MON) is None
    assert days_with(home, "staging") == [MON] and graph.statuses("staging", DAYS) == "M..."
    before = home.files()
    assert graph.run("structured", MON) is None and home.files() == before


def test_whatever_a_selected_day_has_lost_is_made_again(home, graph):
    graph.run(ALL, MON, THU)
    before = {path: identity[2] for path, identity in home.files().items()}
    for stage, day in zip(STAGES, DAYS, strict=False):
        files(home, stage, day)[0].unlink()
    home.execute("DELETE FROM short_sale_volume_daily WHERE trade_date = %s", [THU])
    assert graph.run(ALL, MON, THU) is None
    assert {path: each[2] for path, each in home.files().items() if path in before} == before
    assert home.value("SELECT count(*) FROM short_sale_volume_daily") == 8


def test_a_day_inside_an_object_of_several_days(home, market):  # noqa: F811
    market.configure(start=str(MON))
    market.closes("AAA", {str(day): day.day for day in DAYS})
    with graph_of(home, "alpaca") as graph:
        assert "Materialize alpaca/raw first" in graph.run("structured", TUE)
        graph.run("raw", MON, THU)
        assert graph.run("staging structured", TUE) is None
        assert days_with(home, "structured") == [TUE] and graph.statuses("structured", DAYS) == ".M.."
        for stage in STAGES[:2]:
            assert graph.metadata(stage, TUE)["files"] == 1 and "AAA" in graph.metadata(stage, TUE)["path"]
        files(home, "structured", TUE)[0].unlink()
        assert graph.run("structured", TUE) is None and days_with(home, "structured") == [TUE]
        home.rara("sync", "alpaca", "--from", MON, "--to", MON)
        assert graph.statuses("structured", DAYS) == "MMMM"
        (raw,) = home.root.glob("data/raw/alpaca/*/daily/AAA.json")
        raw.write_bytes(raw.read_bytes().replace(b"AAA", b"BBB"))
        assert graph.run("raw", TUE) is None and b"AAA" in raw.read_bytes()
    assert list(market.lake.table("market_bars_daily")["close"]) == [9, 10, 11, 12]
    assert not verify(home.open(), ["alpaca"]).faults


@pytest.mark.parametrize(("source", "table"), [("sec", "xbrl_facts"), ("fred", "macro_series_observations")])
def test_what_is_dated_by_its_fetch_goes_with_the_days_it_was_fetched_for(home, market, source, table):  # noqa: F811
    market.file(f"{TUE} 09:00", ("Assets", None, "2025-12-31", 5))
    market.fred.add_series(SyntheticSeries("RATE", "Rate", "Daily", "%", {TUE: {str(MON): "1.5"}}))
    home.execute(
        """INSERT INTO job_runs (run_id, source, job_name, mode, status, first_date, last_date, finished_at)
           VALUES ('earlier', %s, 'earlier', 'backfill', 'failed_terminal', %s, %s, now())""",
        [source, MON, MON],
    )
    with graph_of(home, source) as graph:
        assert f"Materialize {source}/raw first" in graph.run("structured", MON, WED)
        assert graph.statuses("structured", DAYS) == "FFF."
        assert graph.run("raw", MON, WED) is None
        assert graph.run("structured", MON, WED) is None
        assert home.value(f"SELECT count(*) FROM {table}") == 1
        shutil.rmtree(home.root / "data/parquet", ignore_errors=True)
        assert graph.run(ALL, MON) is None
    assert not verify(home.open(), [source]).faults


def test_each_lost_file_of_a_filing_is_fetched_again(home, market):  # noqa: F811
    accession = market.file(f"{TUE} 09:00", ("Assets", None, "2025-12-31", 5))
    market.load("sec", MON, WED)
    (folder,) = home.root.glob(f"data/raw/sec/*/*/{accession}")
    with graph_of(home, "sec") as graph:
        for name in ("submissions.json", "filing.txt"):
            (folder / name).unlink()
            assert graph.run("raw", TUE) is None and (folder / name).exists()
    assert not verify(home.open(), ["sec"]).faults


@pytest.mark.parametrize(
    ("now", "last"),
    [("2026-04-02 09:00", "04-01"), ("2026-04-02 16:58", "04-02"), ("2026-04-04 09:00", "04-02")],
)
def test_rara_up_offers_no_day_that_cannot_exist_yet(home, finra, monkeypatch, now, last):
    """April 3 is Good Friday."""
    monkeypatch.setenv("RARA_RELOADS_DEFINITIONS", "1")
    add_settings(home, "start = 2026-04-01\n")
    for day in (date(2026, 4, 1), date(2026, 4, 2)):
        finra.publish(day, small_file(day))
    moment = datetime.fromisoformat(now).replace(tzinfo=clock.NEW_YORK)
    with time_machine.travel(moment), graph_of(home, "finra") as graph:
        days = graph.partitions.get_partition_keys()
        assert days[-1] == f"2026-{last}"
        assert graph.run(ALL, days[0], days[-1]) is None
        assert graph.statuses("structured", days) == "M" * len(days)


@pytest.mark.parametrize("seed", [1, *(pytest.param(each, marks=pytest.mark.slow) for each in range(2, 8))])
def test_statuses_agree_with_what_is_stored_after_random_selections(home, graph, finra, seed):
    """Dagster cannot know of a deleted file until a run selects it, so until then it may stay green."""
    chance, unnoticed = random.Random(seed), set()
    for _ in range(14):
        for _ in range(chance.randrange(3)):
            stage, day = chance.choice(STAGES), chance.choice(DAYS)
            for file in files(home, stage, day):
                file.unlink()
                unnoticed.add((stage, day))
        stages = [stage for stage in STAGES if chance.random() < 0.5] or [chance.choice(STAGES)]
        first, last = sorted(chance.choices(DAYS, k=2))
        days = [day for day in DAYS if first <= day <= last]
        possible = [day for day in days if "raw" in stages or files(home, "raw", day)]
        before = home.files()

        cause = graph.run(" ".join(stages), first, last)

        assert (cause is None) == (possible == days), cause
        for stage in stages:
            assert graph.statuses(stage, days) == "".join("M" if day in possible else "F" for day in days)
            unnoticed -= {(stage, day) for day in possible}
        for stage in STAGES:
            for day, status in zip(DAYS, graph.statuses(stage, DAYS), strict=True):
                is_stored = bool(files(home, stage, day))
                assert status == "F" or (stage, day) in unnoticed or is_stored == (status == "M")
        written = {home.root / path for path, each in home.files().items() if each != before.get(path)}
        for stage in STAGES:
            is_needed = stage in stages or (stage == "staging" and "structured" in stages)
            others = [day for day in DAYS if not (is_needed and day in possible)]
            assert written.isdisjoint(file for day in others for file in files(home, stage, day))
    assert graph.run(ALL, MON, THU) is None
    assert [days_with(home, stage) for stage in STAGES] == [DAYS] * 3
    assert not verify(home.open(), ["finra"]).faults


def test_documents_need_their_raw_and_a_version_needs_publishing(home):
    lane, today = Lane(home, "fake"), clock.now().date()
    lane.source.upsert("a.md", "text")
    yesterday = today - timedelta(days=1)
    with time_machine.travel(clock.now() - timedelta(days=1)), graph_of(home, "notes") as graph:
        assert "Materialize its raw asset first" in graph.run("dataset_version", yesterday)
        assert graph.run("raw", yesterday) is None and not lane.packs()
    with graph_of(home, "notes") as graph:
        assert "not published yet" in graph.run("dataset_version", yesterday)
        assert graph.run("dataset_version", today) is None and lane.texts() == {"a.md": "text"}
        assert graph.statuses("retrieval", [yesterday, today]) == ".M"
        lane.packs()[0].unlink()
        assert graph.run("raw", today) is None and not lane.packs()
        assert graph.run(DOCUMENT_STAGES, today) is None and lane.texts() == {"a.md": "text"}


def test_a_run_is_not_green_while_its_pdf_is_unread(home):
    lane, today = Lane(home, "folder"), clock.now().date()
    lane.write("a.md", "text")
    lane.write("b.pdf", b"%PDF-1.7\nnot a PDF at all")
    home.rara("sync", exit_code=1)
    with graph_of(home, "notes") as graph:
        (failed,) = graph.instance.get_runs()
        again = graph.instance.create_run_for_job(
            graph.job,
            run_config=failed.run_config,
            tags=range_tags(today, today),
            parent_run_id=failed.run_id,
            root_run_id=failed.run_id,
        )
        assert "cannot be read" in cause_of(execute_run(InMemoryJob(graph.job), again, graph.instance))
        assert "cannot be read" in graph.run(DOCUMENT_STAGES, today)
        lane.write("b.pdf", b"").unlink()
        assert graph.run(DOCUMENT_STAGES, today) is None
