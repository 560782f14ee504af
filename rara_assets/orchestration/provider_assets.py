"""A provider's chain of assets: raw, staging, structured.

They are one step, so that batches flow down the chain while fetching goes on, and so that a day which fails
is the only one to show as failed, in all three.
"""

from collections.abc import Iterator
from datetime import date
from typing import Any

import dagster as dg

from rara_assets.contracts import clock
from rara_assets.contracts.errors import RaraError, UsageError
from rara_assets.contracts.states import Mode, RunStatus, Stage
from rara_assets.orchestration import metadata
from rara_assets.orchestration.bookkeeping import materializations
from rara_assets.orchestration.io_managers import ManifestIOManager, PendingManifest, io_manager_key
from rara_assets.orchestration.resources import RESOURCE_KEY, DagsterReporter, Rara
from rara_assets.orchestration.steps import explaining_failures, in_turn, partition_range
from rara_assets.providers.port import Request
from rara_assets.providers.spec import ProviderSpec
from rara_assets.runs.run import Run
from rara_assets.tables.imports import ImportRequest
from rara_assets.tables.manifests import Manifest, read_manifest
from rara_assets.tables.pipeline import Outcome, ingest
from rara_assets.tables.planning import logical_dates

_DESCRIPTIONS = {
    Stage.RAW: "{title} exactly as it was received, with a sidecar for each object.",
    Stage.STAGING: "{title} parsed into JSON Lines records, each with its lineage.",
    Stage.STRUCTURED: "{title} merged into its tables, with the history of every correction.",
}


class ProviderRunConfig(dg.Config):
    """A run with neither partitions nor paths only finishes what earlier runs left."""

    poll: bool = False  # catching up, rather than a backfill
    refetch: bool = False
    allow_deletes: bool = False  # believe a reply that removes most of what is held
    # These only show what a command imported.
    import_paths: list[str] = []  # noqa: RUF012
    import_replace: bool = False
    import_options: dict[str, str] = {}  # noqa: RUF012


def provider_assets(
    spec: ProviderSpec, partitions: dg.PartitionsDefinition[Any], policy: dg.BackfillPolicy | None = None
) -> dg.AssetsDefinition:
    keys = {stage: dg.AssetKey([spec.name, stage.value]) for stage in Stage}
    outs = {
        stage.value: dg.AssetOut(
            key=keys[stage],
            description=_DESCRIPTIONS[stage].format(title=spec.title),
            io_manager_key=io_manager_key(stage),
            dagster_type=Manifest,
            is_required=False,
            code_version=str(spec.parser_version),
            metadata=metadata.of_asset(spec, stage),
            kinds=metadata.kinds(spec, stage),
        )
        for stage in Stage
    }

    @dg.multi_asset(
        name=spec.name,
        outs=outs,
        internal_asset_deps={
            Stage.RAW.value: set(),
            Stage.STAGING.value: {keys[Stage.RAW]},
            Stage.STRUCTURED.value: {keys[Stage.STAGING]},
        },
        group_name=spec.name,
        partitions_def=partitions,
        backfill_policy=policy or dg.BackfillPolicy.single_run(),
        can_subset=True,
        required_resource_keys={RESOURCE_KEY, *map(io_manager_key, Stage)},
    )
    def chain(context: dg.AssetExecutionContext, config: ProviderRunConfig) -> Iterator[Any]:
        stages = [stage for stage in Stage if keys[stage] in context.selected_asset_keys]
        with explaining_failures():
            yield from _Materialization(context, spec, config, stages).events()

    return chain


class _Materialization:
    def __init__(
        self,
        context: dg.AssetExecutionContext,
        spec: ProviderSpec,
        config: ProviderRunConfig,
        stages: list[Stage],
    ) -> None:
        rara: Rara = getattr(context.resources, RESOURCE_KEY)
        if config.import_paths and not rara.to_import:
            raise UsageError(f"A run from Dagster imports no files. Use `rara import {spec.name} PATH`.")
        self._context = context
        self._spec = spec
        self._stages = stages
        self._home = rara.home
        self._dates = self._dates_between(*asked) if (asked := partition_range(context)) else []
        mode = Mode.IMPORT if rara.to_import else Mode.POLL if config.poll else Mode.BACKFILL
        self._request: Request | ImportRequest | None = rara.to_import
        if self._dates and not rara.to_import:
            last = min(self._dates[-1], clock.today())
            self._request = Request(mode, self._dates[0], last, config.refetch, config.allow_deletes)
        self._run = Run(
            rara.home,
            spec.name,
            f"{spec.job_stem}_{mode}",
            mode,
            dates=(self._dates[0], self._dates[-1]) if self._dates else None,
            dagster_run_id=context.run.run_id,
            reporter=DagsterReporter(context.log, rara.reporter),
        )

    def events(self) -> Iterator[Any]:
        context, run = self._context, self._run
        with in_turn(context, run):
            if self._stages[0] is not Stage.RAW:
                self._io_manager(Stage.RAW).load(self._spec.name, self._dates)
            provider = self._home.provider(self._spec.name)
            outcome = ingest(run, provider, self._request, self._stages, accept=self._offer)
            finished = self._finished_dates(outcome)
            manifests = self._checked_manifests(finished)
            if Stage.STRUCTURED in self._stages:
                run.advance(RunStatus.VALIDATED)

        for manifest in manifests:
            key = dg.AssetKey([self._spec.name, manifest.stage.value])
            described = metadata.by_date(manifest, finished, run.run_id)
            if finished and manifest.stage is Stage.STRUCTURED:
                described[finished[-1]] |= metadata.overview(self._home, self._spec)
            yield from materializations(context, key, manifest, described, self._dates)
        if run.status is not RunStatus.COMPLETED:
            raise RaraError(run.cause)

    def _offer(self, batch: Manifest) -> None:
        """Have the IO manager check a batch before it commits. A refusal rolls it back."""
        self._io_manager(batch.stage).accept(PendingManifest(batch.source, batch.stage, batch.entries))

    def _dates_between(self, first: date, last: date) -> list[date]:
        with self._home.database.connect() as connection:
            return logical_dates(connection, self._spec, first, last)

    def _finished_dates(self, outcome: Outcome) -> list[date]:
        dates = self._dates
        if others := outcome.dates_taken_in - set(dates):  # an import's, or the old filings that a poll found
            dates = sorted({*dates, *others.intersection(self._dates_between(min(others), max(others)))})
        return [
            day
            for day in dates
            if day <= clock.today()
            and not any(problem.touches(day) for problem in self._run.problems)
            and not any(first <= day <= last for first, last in outcome.open_dates)
        ]

    def _checked_manifests(self, dates: list[date]) -> list[Manifest]:
        with self._home.database.connect() as connection:
            manifests = [read_manifest(connection, self._spec.name, stage, dates) for stage in self._stages]
        for manifest in manifests:
            self._io_manager(manifest.stage).accept(manifest)
        return manifests

    def _io_manager(self, stage: Stage) -> ManifestIOManager:
        manager: ManifestIOManager = getattr(self._context.resources, io_manager_key(stage))
        return manager
