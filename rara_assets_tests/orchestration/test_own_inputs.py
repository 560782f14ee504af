"""What a user's asset gets when it takes one of RARA's as input."""

import shutil
from datetime import date, timedelta
from typing import Any

import dagster as dg
import pandas as pd
import pyarrow as pa
import pytest
import time_machine

from rara_assets.contracts import clock
from rara_assets.contracts.errors import TerminalError, UsageError
from rara_assets_tests.datasets.lane.lanes import Lane
from rara_assets_tests.orchestration.conftest import QUIET, add_settings, small_file
from rara_assets_tests.orchestration.selecting import graph_of
from rara_assets_tests.research.conftest import market  # noqa: F401

DAYS = MON, TUE, WED = [date(2026, 3, day) for day in range(9, 12)]


def test_staging_and_a_table_give_the_rows_of_the_partitions(home, finra):
    add_settings(home, f"start = {MON}\n")
    for day in DAYS:
        finra.publish(day, small_file(day, short=day.day))
    home.backfill("finra", MON, WED)
    shutil.rmtree(home.root / "data/staging")
    with graph_of(home, "finra") as graph:
        staged, stored = (graph.load(stage, pd.DataFrame, TUE, WED) for stage in ("staging", "structured"))
        assert list(stored["short_volume"]) == [10, 1, 11, 1] and stored["raw_sha256"].all()
        pd.testing.assert_frame_equal(staged, stored)
        assert graph.load("structured", pa.Table, MON)["trade_date"].to_pylist() == [MON, MON]
        assert [each.rows for each in graph.load("structured", Any, MON).entries] == [2]
        with pytest.raises(TerminalError, match="Materialize finra/structured first"):
            graph.load("structured", pd.DataFrame, date(2026, 3, 12))
        with pytest.raises(UsageError, match="no rows"):
            graph.load("raw", pd.DataFrame, MON)


def test_the_day_before_the_first_has_no_rows(home, finra):
    add_settings(home, f"start = {MON}\n")
    for day in DAYS:
        finra.publish(day, small_file(day))
    home.backfill("finra", MON, WED)
    day_before = dg.TimeWindowPartitionMapping(start_offset=-1, end_offset=-1)
    with graph_of(home, "finra") as graph:
        monday = graph.load("structured", pd.DataFrame | None, TUE, mapping=day_before)
        assert list(monday["trade_date"].dt.date) == [MON, MON]
        for stage in ("staging", "structured"):
            nothing = graph.load(stage, pd.DataFrame, MON, mapping=day_before)
            assert nothing.empty and list(nothing.columns) == list(monday.columns)


def test_an_asset_below_a_table_waits_for_its_source_in_the_same_run(home, finra):
    add_settings(home, f"start = {MON}\n")
    finra.publish(MON, small_file(MON))
    counts = []

    @dg.asset
    def count(short_sale_volume_daily: pd.DataFrame) -> None:
        counts.append(len(short_sale_volume_daily))

    @dg.asset(deps=["short_sale_volume_daily"])
    def ask() -> None:
        counts.append(home.value("SELECT count(*) FROM short_sale_volume_daily"))

    with graph_of(home, "finra") as graph:
        dg.materialize(
            [*graph.definitions.assets, count, ask],
            selection=["finra/raw", "finra/staging", "finra/structured", "count", "ask"],
            resources=graph.definitions.resources,
            partition_key=str(MON),
            run_config=QUIET,
        )
    assert counts == [2, 2]


def test_a_table_is_chosen_by_name(home, market):  # noqa: F811
    market.configure(start=str(MON))
    market.closes("AAA", {str(day): day.day for day in DAYS})
    filed = [market.file(f"{day} 09:00", ("Assets", None, f"2025-12-{day.day:02}", 5)) for day in (MON, TUE)]
    for source in ("alpaca", "sec"):
        market.load(source, MON, WED)
    with graph_of(home, "alpaca") as graph:
        for stage in ("staging", "structured"):
            assert list(graph.load(stage, pd.DataFrame, TUE, table="market_bars_daily")["close"]) == [10]
        with pytest.raises(UsageError, match="market_bars_daily, market_bars_intraday"):
            graph.load("structured", pd.DataFrame, TUE)
    with graph_of(home, "sec") as graph:
        for stage in ("staging", "structured"):
            for table in ("documents", "document_parties"):
                assert list(graph.load(stage, pd.DataFrame, TUE, table=table)["accession"]) == filed[1:]
            assert list(graph.load(stage, pd.DataFrame, clock.today(), table="xbrl_facts")["value"]) == [5, 5]
        assert graph.load("structured", pd.DataFrame, WED, table="documents").empty


def test_a_dataset_gives_the_version_of_its_day(home):
    lane, then = Lane(home, "fake"), clock.now() - timedelta(days=2)
    lane.source.upsert("a.md", "old")
    with time_machine.travel(then):
        lane.sync()
    lane.source.upsert("b.md", "new")
    lane.sync()
    with graph_of(home, "notes") as graph:
        chunks = graph.load("dataset_version", pd.DataFrame, then.date() + timedelta(days=1))
        assert list(chunks["text"]) == ["old"] and chunks["chunk_id"].all()
        documents = graph.load("dataset_version", pa.Table, clock.now().date(), table="documents")
        assert documents["key"].to_pylist() == ["a.md", "b.md"] and "chunk_id" not in documents.column_names
