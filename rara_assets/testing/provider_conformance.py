"""The conformance suite for providers. It needs pytest; docs/writing-a-provider.md shows its use."""

import json
import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import polars as pl
import pytest

from rara_assets.contracts import clock
from rara_assets.contracts.secrets import Secrets
from rara_assets.contracts.states import Mode, RunStatus
from rara_assets.home import Home
from rara_assets.providers import OddRecord, RawFile, Request
from rara_assets.providers.registry import build_provider, provider_spec
from rara_assets.query.doctor import examine
from rara_assets.raw import raw_objects
from rara_assets.runs.run import Run
from rara_assets.tables.pipeline import ingest
from rara_assets.testing.server import Reply, StandIn
from rara_assets.upkeep.rebuild import rebuild

_BAD_REPLIES = {
    "empty": Reply(b""),
    "error page": Reply(b"<html><body>We will be back soon.</body></html>", content_type="text/html"),
    "outage": Reply(b"", 503),
}


class ProviderHarness(ABC):
    """Fills a stand-in for the provider's service, and says how to reach it."""

    source: str
    server: StandIn  # the suite starts and stops it
    settings: Mapping[str, object] = {}  # the source's keys in rara.toml, less `base_url`
    secrets: Mapping[str, str] = {}

    @abstractmethod
    def publish(self, days: list[date]) -> None:
        """Make `server`, with data for these recent days."""

    @abstractmethod
    def correct(self) -> None:
        """Change a value that has been served."""


class ProviderTrial:
    """A home that syncs from a harness's stand-in."""

    def __init__(self, harness: ProviderHarness, root: Path, days: list[date]) -> None:
        self.harness, self.days = harness, days
        quick = {"base_url": harness.server.url, "requests_per_second": 1000, "retries": 0}
        lines = [f"{name} = {json.dumps(value)}" for name, value in {**harness.settings, **quick}.items()]
        (root / "rara.toml").write_text("\n".join([f"[{harness.source}]", *lines]), encoding="utf-8")
        with (root / ".env").open("a", encoding="utf-8") as env:
            env.writelines(f"{name}={value}\n" for name, value in harness.secrets.items())
        self.home = Home(root)

    def sync(self) -> Run:
        """Fetch all the days again, and return the ended run."""
        source, request = self.harness.source, Request(Mode.POLL, self.days[0], self.days[-1], refetch=True)
        with Run(self.home, source, f"{source}_poll", Mode.POLL) as run:
            ingest(run, self.home.provider(source), request)
        return run

    def synced_rows(self) -> dict[str, list[Any]]:
        run = self.sync()
        assert run.status is RunStatus.COMPLETED, f"a sync of good replies ended {run.status}: {run.cause}"
        return self.rows()

    def rows(self) -> dict[str, list[Any]]:
        """Read the rows of each of the source's tables and Parquet files that has any, history included."""
        folder = self.home.root / "data" / "parquet"
        found = {str(f.relative_to(folder)): pl.read_parquet(f).rows() for f in folder.rglob("*.parquet")}
        with self.home.database.connect() as connection:
            for table in provider_spec(self.harness.source).tables:
                for name in (table.name, table.history_name) if table.in_postgres else ():
                    query = f"SELECT to_jsonb(t) - 'created_at' - 'updated_at' FROM \"{name}\" t ORDER BY 1"
                    found[name] = connection.execute(query).fetchall()
        return {name: rows for name, rows in found.items() if rows}


class ProviderConformance:
    """Subclass this, and set `harness_type`. The tests share one home, and may run in any order."""

    harness_type: type[ProviderHarness]

    @pytest.fixture(scope="class")
    @classmethod
    def new_folder(cls, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Callable[[], Path]]:
        """Make folders for homes, each of which gets a private PostgreSQL."""
        with ExitStack() as stack:

            def make() -> Path:
                if cluster := Home(folder := tmp_path_factory.mktemp("home")).database.cluster:
                    stack.callback(cluster.destroy)
                return folder

            yield make

    @pytest.fixture(scope="class")
    @classmethod
    def trial(cls, new_folder: Callable[[], Path]) -> Iterator[ProviderTrial]:
        days = clock.days_between(clock.today() - timedelta(days=9), clock.today() - timedelta(days=2))
        harness = cls.harness_type()
        harness.publish(days)
        with pytest.MonkeyPatch.context() as patch, harness.server:
            for name in ("RARA_DATABASE_URL", *harness.secrets):
                patch.delenv(name, raising=False)  # never a developer's own database or keys
            trial = ProviderTrial(harness, new_folder(), days)
            assert trial.synced_rows(), "the first sync gave no rows"
            yield trial

    def test_a_rerun_changes_nothing(self, trial: ProviderTrial) -> None:
        assert trial.rows() == trial.synced_rows(), "the same replies changed the rows"

    def test_a_correction_is_loaded_and_the_old_row_is_kept(self, trial: ProviderTrial) -> None:
        before = trial.rows()
        trial.harness.correct()
        changed = [name for name, rows in trial.synced_rows().items() if rows != before.get(name)]
        assert any("_history" in name for name in changed), "the correction moved no row to history"

    @pytest.mark.parametrize("fault", _BAD_REPLIES)
    def test_a_bad_reply_fails_and_loses_nothing(self, trial: ProviderTrial, fault: str) -> None:
        before = trial.rows()
        with trial.harness.server.replying(_BAD_REPLIES[fault]):
            run = trial.sync()
        during, after = trial.rows(), trial.synced_rows()
        assert run.status is not RunStatus.COMPLETED, f"the {fault} passed for a good reply"
        assert before == during == after, f"the {fault} changed the rows"

    def test_parse_is_pure(self, trial: ProviderTrial) -> None:
        home, spec = trial.home, provider_spec(trial.harness.source)
        providers = (
            home.provider(spec.name),
            build_provider(spec, spec.settings_type(), home.root, Secrets({})),
        )
        with home.database.connect() as connection:
            held = raw_objects.select(connection, "source = %s AND state = 'loaded'", [spec.name])
        for sidecar in (raw.sidecar for raw in held if raw.sidecar.object_type in providers[0].parsed_types):
            first, second = (
                [
                    each if isinstance(each, OddRecord) else pl.DataFrame(each.rows).rows()
                    for each in provider.parse(RawFile(home.disk, sidecar))
                ]
                for provider in providers
            )
            assert first == second, f"parsing {sidecar.object_key} depends on the settings or the clock"

    def test_a_rebuild_agrees(self, trial: ProviderTrial, new_folder: Callable[[], Path]) -> None:
        shutil.copytree(trial.home.root / "data" / "raw", (folder := new_folder()) / "data" / "raw")
        copy = ProviderTrial(trial.harness, folder, trial.days)
        rebuild(copy.home, [trial.harness.source])
        assert copy.rows() == trial.rows(), "the raw objects alone give other rows"

    def test_no_secret_is_stored(self, trial: ProviderTrial) -> None:
        files = [file for file in (trial.home.root / "data").rglob("*") if file.is_file()]
        stored = b"".join([repr(trial.rows()).encode(), *(bytes(file) + file.read_bytes() for file in files)])
        for name, secret in trial.harness.secrets.items():
            assert stored.find(secret.encode()) < 0, f"{name} is stored"

    def test_doctor_reads_the_samples(self, trial: ProviderTrial) -> None:
        (finding,) = (each for each in examine(trial.home) if each.check == trial.harness.source)
        assert finding.state == "ok", finding.message
