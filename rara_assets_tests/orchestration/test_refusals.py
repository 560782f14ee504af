"""What an IO manager refuses is not readable, and the next sync tries it again."""

from datetime import date

import pytest

from rara_assets.contracts import clock
from rara_assets.contracts.errors import ContractError
from rara_assets.orchestration.io_manager import ManifestIOManager
from rara_assets_tests.datasets.lane.lanes import Lane
from rara_assets_tests.orchestration.conftest import small_file
from rara_assets_tests.orchestration.selecting import graph_of

MON = date(2026, 3, 9)


def refuse(patch, stage):
    accept = ManifestIOManager.accept

    def refusing(manager, output, **options):
        if output.stage == stage and (getattr(output, "entries", None) or getattr(output, "items", None)):
            raise ContractError("Refused.")
        accept(manager, output, **options)

    patch.setattr(ManifestIOManager, "accept", refusing)


@pytest.mark.parametrize("stage", ["raw", "staging", "structured"])
def test_refused_rows_are_not_published(home, finra, monkeypatch, stage):
    finra.publish(MON, small_file(MON))
    command = ("sync", "finra", "--from", MON, "--to", MON)
    with monkeypatch.context() as patch:
        refuse(patch, stage)
        for _ in range(2):
            assert "Refused." in home.rara(*command, exit_code=1).stderr
    assert home.value("SELECT count(*) FROM short_sale_volume_daily") == 0
    assert list(home.root.glob("data/parquet/**/*.parquet")) == []
    with graph_of(home, "finra") as graph:
        assert graph.statuses(stage, [MON]) == graph.statuses("structured", [MON]) == "F"
        assert "2 rows written" in home.rara(*command).stdout
        assert graph.statuses(stage, [MON]) == "M"


@pytest.mark.parametrize("stage", ["raw", "normalized", "retrieval", "dataset_version"])
def test_a_refused_version_is_not_published(home, monkeypatch, stage):
    lane = Lane(home, "fake")
    lane.source.upsert("a", "old")
    lane.sync()
    lane.source.upsert("a", "new")
    with monkeypatch.context() as patch:
        refuse(patch, stage)
        for _ in range(2):
            assert "Refused." in home.rara("sync", exit_code=1).stderr
    assert lane.texts() == {"a": "old"}
    with graph_of(home, "notes") as graph:
        today = [clock.now().date()]
        assert graph.statuses(stage, today) == graph.statuses("dataset_version", today) == "F"
        assert "published notes@2" in home.rara("sync").stdout
        assert graph.statuses(stage, today) == "M"
