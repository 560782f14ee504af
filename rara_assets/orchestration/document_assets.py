"""A document source's chain of assets: raw, normalized, retrieval, dataset version.

They are one step, under one lease. Only today's partition calls the source and publishes. A past one checks
that day's files and makes damaged artifacts again, so it cannot bring back what has since been deleted.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import partial
from typing import Any

import dagster as dg

from rara_assets.contracts import clock
from rara_assets.contracts.documents import DocumentStage, dagster_name
from rara_assets.contracts.errors import ContractError, RaraError
from rara_assets.contracts.states import Mode, RunStatus
from rara_assets.database.connections import Connection
from rara_assets.datasets.manifests import (
    DocumentManifest,
    Item,
    check_manifest,
    read_manifest,
    unpublished_manifests,
)
from rara_assets.datasets.reading import CHUNK_COLUMNS
from rara_assets.datasets.sync import SyncOptions, mend, sync
from rara_assets.orchestration.bookkeeping import materializations
from rara_assets.orchestration.checking_io import CheckingIOManager
from rara_assets.orchestration.names import RUN_ID_TAG
from rara_assets.orchestration.privacy import public_cause
from rara_assets.orchestration.resources import RESOURCE_KEY, DagsterReporter, Rara
from rara_assets.orchestration.steps import explaining_failures, in_turn, partition_range
from rara_assets.runs.run import Run

_DESCRIPTIONS = {
    DocumentStage.RAW: "Each page of upserts, tombstones and ACL changes, as a pack with a sidecar.",
    DocumentStage.NORMALIZED: "Each document as canonical, Markdown-like text.",
    DocumentStage.RETRIEVAL: "Each text as chunks, with stable ids, offsets and headings.",
    DocumentStage.DATASET_VERSION: "The published, immutable raw, normalized and retrieval versions.",
}
# Documents have ACLs and the UI has no login, so there is no preview.
_CHUNKS = {"dagster/column_schema": dg.TableSchema([dg.TableColumn(name, "") for name in CHUNK_COLUMNS])}
_NAMES_SHOWN = 5


class DocumentRunConfig(dg.Config):
    poll: bool = False  # sync even if midnight has made the partition a past one
    allow_deletes: bool = False
    refetch: bool = False  # list the source, whatever its cursor says
    rebuild: bool = False  # mend every artifact and publish, with no call to the source
    retry_keys: list[str] = []  # noqa: RUF012


def document_io_manager_key(stage: DocumentStage) -> str:
    return f"rara_documents_{stage}_io_manager"


class DocumentIOManager(CheckingIOManager[DocumentStage, DocumentManifest]):
    _KIND = DocumentManifest

    def _read(self, source: str, dates: list[date]) -> DocumentManifest:
        with self._home.database.connect() as connection:
            return read_manifest(connection, source, self._stage, dates)

    def _check(self, manifest: DocumentManifest, *, thorough: bool) -> None:
        check_manifest(self._home.disk, manifest, thorough=thorough)


def document_assets(source: str, start: date, reads: Sequence[dg.AssetKey] = ()) -> dg.AssetsDefinition:
    """`reads` are the assets that its connector takes documents from."""
    stages = list(DocumentStage)
    keys = {stage: dg.AssetKey([source, stage.value]) for stage in stages}
    outs = {
        stage.value: dg.AssetOut(
            key=keys[stage],
            description=_DESCRIPTIONS[stage],
            io_manager_key=document_io_manager_key(stage),
            dagster_type=DocumentManifest,
            is_required=False,
            metadata=_CHUNKS if stage is DocumentStage.RETRIEVAL else None,
        )
        for stage in stages
    }

    @dg.multi_asset(
        name=dagster_name(source),
        outs=outs,
        deps=[dg.AssetDep(key, partition_mapping=dg.LastPartitionMapping()) for key in reads],
        internal_asset_deps={
            stage.value: {keys[stages[index - 1]]} if index else set(reads)
            for index, stage in enumerate(stages)
        },
        group_name=dagster_name(source),
        partitions_def=dg.DailyPartitionsDefinition(start_date=str(start), timezone="UTC", end_offset=1),
        backfill_policy=dg.BackfillPolicy.single_run(),
        can_subset=True,
        required_resource_keys={RESOURCE_KEY, *map(document_io_manager_key, stages)},
    )
    def chain(context: dg.AssetExecutionContext, config: DocumentRunConfig) -> Iterator[Any]:
        selected = [stage for stage in stages if keys[stage] in context.selected_asset_keys]
        with explaining_failures():
            yield from _materialize(context, source, config, selected)

    return chain


def _materialize(
    context: dg.AssetExecutionContext, source: str, config: DocumentRunConfig, stages: list[DocumentStage]
) -> Iterator[Any]:
    rara: Rara = getattr(context.resources, RESOURCE_KEY)
    today = clock.now().date()
    dates = clock.days_between(*asked) if (asked := partition_range(context)) else []
    is_live = config.poll or config.rebuild or not dates or today in dates
    past = [] if config.poll else [day for day in dates if day < today]
    mode = Mode.POLL if is_live else Mode.BACKFILL
    run = Run(
        rara.home,
        source,
        f"{dagster_name(source)}_{mode}",
        mode,
        dates=(past[0], dates[-1]) if past else None,
        dagster_run_id=context.run.run_id,
        reporter=DagsterReporter(context.log, rara.reporter, is_private=True),
    )
    accepted: list[DocumentManifest] = []
    with _keeping_causes_private(run), in_turn(context, run):
        if config.rebuild:
            mend(run)
        elif past:
            mend(run, past[0], past[-1])
        if is_live:
            options = SyncOptions(
                stages=[stage for stage in stages if not (config.rebuild and stage is DocumentStage.RAW)],
                allow_deletes=config.allow_deletes,
                refetch=config.refetch,
                retry_keys=[*config.retry_keys, *rara.retry_keys],
                poll=rara.poll,
                check=partial(_offer, context, run),
            )
            sync(run, options)
        manifests, finished = _checked(context, run, stages, dates, past)
        run.advance(RunStatus.VALIDATED)
        accepted = manifests

    for manifest in accepted:
        key, items = dg.AssetKey([source, manifest.stage.value]), defaultdict(list)
        for item in manifest.items:
            items[item.logical_date].append(item)
        described = {day: _describe(manifest.stage, items[day], run.run_id) for day in finished}
        yield from materializations(context, key, manifest, described, dates)
    if run.status is not RunStatus.COMPLETED:
        raise RaraError(public_cause(source, run.status, run.cause))


@contextmanager
def _keeping_causes_private(run: Run) -> Iterator[None]:
    """Drop an exception that the run has recorded. Dagster would show it even as the context of another."""
    try:
        yield
    except Exception:
        if not run.problems:
            raise


def _offer(context: dg.AssetExecutionContext, run: Run, connection: Connection) -> None:
    """Have the IO managers check a publication inside its transaction. A refusal rolls it back."""
    for manifest in unpublished_manifests(connection, run.source, run.run_id):
        getattr(context.resources, document_io_manager_key(manifest.stage)).accept(manifest)


def _checked(
    context: dg.AssetExecutionContext,
    run: Run,
    stages: list[DocumentStage],
    dates: list[date],
    past: list[date],
) -> tuple[list[DocumentManifest], list[date]]:
    """The manifests of the days that keep the contract, and those days. Past days are read in full."""
    with run.home.database.connect() as connection:
        manifests = [read_manifest(connection, run.source, stage, dates) for stage in stages]
    failed = {problem.dates[0] for problem in run.problems if problem.dates}
    for manifest in manifests:
        manager: DocumentIOManager = getattr(context.resources, document_io_manager_key(manifest.stage))
        for item in manifest.items:
            day = item.logical_date
            try:
                if day not in failed:
                    # `mend` has just read the artifacts.
                    thorough = day in past and manifest.stage is DocumentStage.RAW
                    manager.accept(DocumentManifest(run.source, manifest.stage, [item]), thorough=thorough)
            except ContractError as error:
                run.fail(error, (day, day))
                failed.add(day)
    kept = [
        DocumentManifest(
            run.source, each.stage, [item for item in each.items if item.logical_date not in failed]
        )
        for each in manifests
    ]
    return kept, [day for day in dates if day not in failed]


def _describe(stage: DocumentStage, items: list[Item], run_id: str) -> dict[str, str | int]:
    metadata: dict[str, str | int] = {RUN_ID_TAG: run_id}
    if stage is DocumentStage.DATASET_VERSION:
        metadata["versions"] = len(items)
        if items:
            newest = items[-1]
            metadata |= {"newest": newest.name, "version_digest": newest.sha256, "documents": newest.rows}
        return metadata
    metadata |= {
        "files": len(items),
        "bytes": sum(item.bytes for item in items),
        "dagster/partition_row_count": sum(item.rows for item in items),
    }
    if items:
        metadata["path"] = "\n".join(item.name for item in items[-_NAMES_SHOWN:])
    return metadata
