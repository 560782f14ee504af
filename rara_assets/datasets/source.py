"""A document source as a `Source`.

Only today's partition calls the source and publishes. A past one checks that day's files and makes damaged
artifacts again, so it cannot bring back what has since been deleted.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from datetime import date
from functools import partial
from typing import Any, ClassVar
from zoneinfo import ZoneInfo

from rara_assets.contracts import clock, paths
from rara_assets.contracts.documents import DocumentStage, SourceState, dagster_name
from rara_assets.contracts.errors import ContractError, TerminalError, UsageError
from rara_assets.contracts.states import Mode, RunStatus
from rara_assets.database.connections import Connection, Row
from rara_assets.datasets import dataset_artifacts, dataset_versions, document_sources, histories, manifests
from rara_assets.datasets.held import problems_digest
from rara_assets.datasets.manifests import DocumentManifest
from rara_assets.datasets.permissions import are_pending
from rara_assets.raw import raw_objects
from rara_assets.runs.job_runs import DIED
from rara_assets.runs.run import Reporter, Result, Run
from rara_assets.runs.source import (
    Acceptor,
    Asset,
    Check,
    Checked,
    Due,
    Fault,
    Launch,
    Output,
    Source,
    SyncFlags,
    Work,
    disabled_message,
)
from rara_assets.runs.watchdog import INTERRUPTED, STALLED, Watchdog, stall_seconds

_DESCRIPTIONS = {
    DocumentStage.RAW: "Each page of upserts, tombstones and ACL changes, as a pack with a sidecar.",
    DocumentStage.NORMALIZED: "Each document as canonical, Markdown-like text.",
    DocumentStage.RETRIEVAL: "Each text as chunks, with stable ids, offsets and headings.",
    DocumentStage.DATASET_VERSION: "The published, immutable raw, normalized and retrieval versions.",
}


class DatasetSource(Source):
    stages = tuple(DocumentStage)
    run_config: ClassVar[Mapping[str, Any]] = {
        "poll": False,  # sync even if midnight has made the partition a past one
        "allow_deletes": False,
        "refetch": False,  # list the source, whatever its cursor says
        "rebuild": False,  # repair every artifact and publish, with no call to the source
        "retry_keys": [],
    }
    zone = ZoneInfo("UTC")
    is_private = True
    can_backfill = False
    # After a quarantine the other documents are published, and the bad one is not met again.
    sound_statuses = frozenset({RunStatus.COMPLETED, RunStatus.QUARANTINED})

    @property
    def is_on(self) -> bool:
        return self.name in self.home.settings.documents

    @property
    def poll_seconds(self) -> int:
        return self.home.document_source(self.name).lane.poll_seconds

    def is_disabled(self, connection: Connection) -> bool:
        state = document_sources.get(connection, self.name)
        return state.state == SourceState.DISABLED or state.disable_requested

    def set_enabled(self, enabled: bool) -> str:
        with self.home.database.connect() as connection:
            return document_sources.set_enabled(connection, self.name, enabled).state

    def state(self, connection: Connection) -> Row:
        state = document_sources.get(connection, self.name)
        configured = self.home.settings.documents.get(self.name)
        number = dataset_versions.newest_number(connection, self.name)
        newest = dataset_versions.get(connection, self.name, number).get("retrieval")
        return {
            "source": self.name,
            "on": self.is_on,
            "connector": configured.connector if configured else state.connector,
            "state": str(state.state),
            "disable_requested": state.disable_requested,
            "cursor_revision": state.cursor_revision or None,
            "unpublished_pages": state.last_page - state.published_page,
            "version": number or None,
            **{each: getattr(newest, each, 0) for each in ("documents", "chunks", "stale")},
            "error": state.error,
        }

    @property
    def step_name(self) -> str:
        return dagster_name(self.name)

    @property
    def job_description(self) -> str:
        return f"Today's partition syncs {self.name} and publishes. A past one checks that day's files."

    @property
    def reads(self) -> str | None:
        return "sec" if self.home.document_source(self.name).connector == "edgar" else None

    def assets(self) -> list[Asset]:
        from rara_assets.datasets.reading import CHUNK_COLUMNS

        return [
            Asset(
                stage=stage,
                description=description,
                io_manager_key=f"rara_documents_{stage}_io_manager",
                columns=CHUNK_COLUMNS if stage is DocumentStage.RETRIEVAL else (),
            )
            for stage, description in _DESCRIPTIONS.items()
        ]

    def first_day(self, connection: Connection) -> date:
        return raw_objects.first_logical_date(connection, self.name) or self.today()

    def sync(self, launch: Launch, flags: SyncFlags) -> list[Result]:
        from rara_assets.datasets.polling import Poll, is_behind

        home, name, allow_deletes = self.home, self.name, flags.allow_deletes
        source = home.document_source(name)
        with home.database.connect() as connection:
            document_sources.reap(connection)
            state = document_sources.get(connection, name)
            if state.state == SourceState.DISABLED:
                return [Result(name, message=disabled_message(name))]
            if not (flags.refetch or is_behind(home, connection, source, state)):
                with closing(Poll(home, source, state, allow_deletes=allow_deletes)) as poll:
                    with Watchdog(stall_seconds(home.secrets)):
                        has_news = poll.peek()
                    if has_news:
                        return [launch(self._todays_work({"poll": poll}, allow_deletes=allow_deletes))]
                if document_sources.get(connection, name) == state:  # else another sync has begun meanwhile
                    self.note_in_sync()
                    return [Result(name, message="Up to date.")]
        return [launch(self._todays_work(allow_deletes=allow_deletes, refetch=flags.refetch))]

    def retry(self, launch: Launch, entry: Row, options: Mapping[str, str]) -> list[Result]:
        if "document" not in entry["details"]:
            raise TerminalError(f"Restore {entry['origin']} from a backup, then run `rara sync {self.name}`.")
        self._require_enabled()
        return [launch(self._todays_work({"retry_keys": [entry["details"]["document"]]}))]

    def republish(self, launch: Launch) -> Result:
        """Repair the artifacts and apply a new recipe, from stored raw alone."""
        self._require_enabled()
        return launch(self._todays_work(rebuild=True))

    def _require_enabled(self) -> None:
        self.home.document_source(self.name)
        with self.home.database.connect() as connection:
            if self.is_disabled(connection):
                raise UsageError(disabled_message(self.name))

    def _todays_work(self, private: Mapping[str, Any] | None = None, **config: bool) -> Work:
        today = self.today()
        return Work((today, today), {"poll": True, **config}, private or {})

    def urgent_work(self, connection: Connection) -> list[Work]:
        """Return a sync if the settings have new permissions, which apply even while the source is down."""
        state = document_sources.get(connection, self.name)
        is_urgent = state.last_page and are_pending(self.home.document_source(self.name), state)
        return [self._todays_work()] if is_urgent else []

    def due(self, connection: Connection, start: date, position: int, *, is_retry: bool) -> Due:
        from rara_assets.datasets.polling import has_changes

        with suppress(Exception):  # the run meets the same failure, and records it where it stays private
            if not has_changes(self.home, self.name):
                self.note_in_sync()
                return Due()
        return Due([self._todays_work()])

    def unreadable(self, connection: Connection) -> tuple[str, Work] | None:
        digest = problems_digest(connection, self.name)
        return None if digest is None else (digest, self._todays_work())

    def new_run(self, work: Work, dagster_run_id: str, reporter: Reporter) -> Run:
        config, today = work.config, self.today()
        first, last = work.dates or (today, today)
        mode = Mode.POLL if config["poll"] or config["rebuild"] or first <= today <= last else Mode.BACKFILL
        dates = work.dates if first < today and not config["poll"] else None
        job_name = f"{self.step_name}_{mode}"
        return Run(
            self.home,
            self.name,
            job_name,
            mode,
            dates=dates,
            dagster_run_id=dagster_run_id,
            reporter=reporter,
        )

    def run(self, run: Run, work: Work, stages: Sequence[DocumentStage], accept: Acceptor) -> list[Output]:
        from rara_assets.datasets.sync import SyncOptions, mend, sync

        def offer(connection: Connection) -> None:
            for manifest in manifests.unpublished_manifests(connection, self.name, run.run_id):
                accept(manifest)

        config = work.config
        days = clock.days_between(*work.dates) if work.dates else []
        past = [day for day in days if day < self.today()] if run.dates else []
        if config["rebuild"]:
            mend(run)
        elif past:
            mend(run, past[0], past[-1])
        if run.mode is Mode.POLL:
            options = SyncOptions(
                stages=[stage for stage in stages if not (config["rebuild"] and stage is DocumentStage.RAW)],
                allow_deletes=config["allow_deletes"],
                refetch=config["refetch"],
                retry_keys=[*config["retry_keys"], *work.private.get("retry_keys", ())],
                poll=work.private.get("poll"),
                check=offer,
            )
            sync(run, options)
        found = [self.manifest(stage, days) for stage in stages]
        failed = _failed_days(run, found, past, accept)
        run.advance(RunStatus.VALIDATED)
        return [manifest.output([day for day in days if day not in failed]) for manifest in found]

    def manifest(self, stage: DocumentStage, days: Sequence[date]) -> DocumentManifest:
        with self.home.database.connect() as connection:
            return manifests.read_manifest(connection, self.name, stage, days)

    def check_manifest(self, manifest: DocumentManifest, *, thorough: bool) -> None:
        manifests.check_manifest(self.home.disk, manifest, thorough=thorough)

    def public_cause(self, status: str, cause: str | None) -> str:
        """Return a fixed sentence, since any error may quote the name of a private document."""
        if cause in (DIED, INTERRUPTED, STALLED):
            return str(cause)
        if status == RunStatus.QUARANTINED:
            return "Some documents cannot be read; the others are published. `rara quarantine` names them."
        if "--allow-deletes" in str(cause):
            return (
                "Most or all of the source's documents are missing. Check that it is mounted and that its "
                "settings are right. If they are really gone, sync with --allow-deletes, or set "
                "allow_deletes in the launchpad."
            )
        return "The sync failed. Its cause may name a private document, so only `rara failures` shows it."

    def status(self, connection: Connection) -> Row:
        from rara_assets.datasets.summaries import dates_and_sizes

        state = self.state(connection)
        return {**state, **dates_and_sizes(connection, self.name), "rows": state["documents"], "gaps": []}

    def check_access(self) -> str:
        from rara_assets.datasets.polling import ask_source

        finding = "has changes to sync" if ask_source(self.home, self.name) else "is in sync"
        return f"It answers, and {finding}."

    def faults(self, checked: Checked) -> list[Iterator[Fault]]:
        from rara_assets.datasets.checks import faults

        return faults(self, checked)

    def row_faults(self) -> Iterator[Fault]:
        from rara_assets.datasets.checks import row_faults

        return row_faults(self.home, self.name)

    def rebuild(self, run: Run, first: date, last: date) -> None:
        from rara_assets.datasets.checks import repair_raw
        from rara_assets.datasets.sync import mend

        repair_raw(run, first, last)
        mend(run, first, last)

    def kept_files(self, connection: Connection) -> dict[str, str]:
        return {pack.path: pack.sha256 for pack in dataset_artifacts.packs(connection, self.name).values()}

    def private_folders(self) -> list[str]:
        return [
            each(self.name) for each in (paths.raw_folder, paths.artifact_folder, paths.quarantine_folder)
        ]

    def begin_history(self, connection: Connection) -> None:
        histories.begin(connection, self.name)

    def quick_checks(self) -> list[Check]:
        from rara_assets.datasets import checks

        return [
            Check(
                "lineage",
                "The latest versions lead to stored packs and pages.",
                partial(checks.spot_check_lineage, self.home, self.name),
            ),
            Check(
                "reconciliation",
                "Every page that was fetched is published, and nothing is in quarantine.",
                partial(checks.spot_check_counts, self.home, self.name),
            ),
            self._freshness_check(),
        ]


def _failed_days(run: Run, found: list[DocumentManifest], past: list[date], accept: Acceptor) -> set[date]:
    """Check each item by itself, and return the days that have a problem. Past pages are read in full."""
    failed = {problem.dates[0] for problem in run.problems if problem.dates}
    for manifest in found:
        for item in manifest.items:
            if (day := item.logical_date) in failed:
                continue
            thorough = day in past and manifest.stage is DocumentStage.RAW  # the repair has read the rest
            try:
                accept(DocumentManifest(run.source, manifest.stage, [item]), thorough=thorough)
            except ContractError as error:
                run.fail(error, (day, day))
                failed.add(day)
    return failed
