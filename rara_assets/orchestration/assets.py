"""Makes a source's chain of assets, and runs it.

The chain is one step, so that batches flow down it while fetching goes on, and so that a day which fails is
the only one to show as failed, in every asset.
"""

import os
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Any

import dagster as dg

from rara_assets import sources
from rara_assets.contracts import clock
from rara_assets.contracts.errors import RaraError
from rara_assets.contracts.states import RunStatus
from rara_assets.database.connections import Connection, lock_number, value
from rara_assets.home import Home
from rara_assets.orchestration.control import repeats_a_command, until_cancelled
from rara_assets.orchestration.instance_storage import add_partition_metadata, batching_events
from rara_assets.orchestration.names import RESOURCE_KEY, RUN_ID_TAG, UNATTENDED_TAG, asset_keys
from rara_assets.orchestration.run_log import DagsterReporter
from rara_assets.orchestration.table_assets import column_schema, table_events
from rara_assets.runs import job_runs
from rara_assets.runs.causes import explain
from rara_assets.runs.run import Reporter, Run
from rara_assets.runs.source import Acceptor, Asset, Metadata, Output, Source, StageManifest, Work
from rara_assets.runs.watchdog import CANCELLED, note_progress

_CONFIG_TYPES: dict[type, Any] = {bool: bool, list: [str], dict: {str: str}}
RELOADS_VARIABLE = "RARA_RELOADS_DEFINITIONS"  # set by `rara up`, which reloads them as days are published
_SATURDAY = 5
_WAIT_SECONDS = 0.25


@dataclass(frozen=True)
class Rara:
    """The resource that tells assets their home, who is watching, and what a command passes in private."""

    home: Home
    reporter: Reporter = field(default_factory=Reporter)
    private: Mapping[str, Any] = field(default_factory=dict)


def source_assets(
    source: Source,
    partitions: dg.PartitionsDefinition[Any],
    policy: dg.BackfillPolicy,
    reads: Sequence[dg.AssetKey] = (),
) -> dg.AssetsDefinition:
    """Make one asset for each stage. `reads` are the assets that the first one is made from."""
    name, assets, keys = source.name, source.assets(), asset_keys(source)
    upstream = [set(reads), *({key} for key in keys[:-1])]
    managers = {asset.stage: asset.io_manager_key for asset in assets}

    @dg.multi_asset(
        name=source.step_name,
        outs={asset.stage.value: _out(key, asset) for key, asset in zip(keys, assets, strict=True)},
        deps=[dg.AssetDep(key, partition_mapping=dg.LastPartitionMapping()) for key in reads],
        internal_asset_deps={key.path[-1]: each for key, each in zip(keys, upstream, strict=True)},
        group_name=source.step_name,
        partitions_def=partitions,
        backfill_policy=policy,
        can_subset=True,
        config_schema={
            option: dg.Field(_CONFIG_TYPES[type(default)], default_value=default)
            for option, default in source.run_config.items()
        },
        required_resource_keys={RESOURCE_KEY, *managers.values()},
    )
    def chain(context: dg.AssetExecutionContext) -> Iterator[Any]:
        def accept(manifest: StageManifest, *, thorough: bool = False) -> None:
            getattr(context.resources, managers[manifest.stage]).accept(manifest, thorough=thorough)

        try:
            yield from _materialize(context, name, accept)
        except Exception as error:
            if known := explain(error):
                raise dg.Failure(str(known)) from None  # an expected failure shows no traceback
            raise

    return chain


def day_partitions(source: Source, connection: Connection, start: date) -> dg.TimeWindowPartitionsDefinition:
    """Make one partition for each day from `start` up to today, or for each trading day.

    Dagster offers a trading day from midnight, and during a holiday the next one too. Only a fixed end hides
    those, so that is given where the definitions are reloaded.
    """
    published = source.published_day(connection) if RELOADS_VARIABLE in os.environ else None
    start = min(start, source.latest_day(connection), published or start)  # Dagster needs at least one
    if not source.trading_days_only:
        return dg.DailyPartitionsDefinition(start_date=str(start), timezone=source.zone.key, end_offset=1)
    days = source.days(connection, start, date.max)
    weekdays = {day for day in clock.days_between(days[0], days[-1]) if day.weekday() < _SATURDAY}
    return dg.TimeWindowPartitionsDefinition(
        start=str(days[0]),
        end=str(days[days.index(published) + 1]) if published else None,
        fmt="%Y-%m-%d",
        cron_schedule="0 0 * * 1-5",
        timezone=source.zone.key,
        end_offset=1,
        exclusions=[
            datetime(day.year, day.month, day.day, tzinfo=source.zone) for day in sorted(weekdays - set(days))
        ],
    )


def _out(key: dg.AssetKey, asset: Asset) -> dg.AssetOut:
    schema = {"dagster/column_schema": column_schema(asset.columns)}
    return dg.AssetOut(
        key=key,
        description=asset.description,
        io_manager_key=asset.io_manager_key,
        dagster_type=StageManifest,
        is_required=False,
        code_version=asset.code_version,
        metadata=schema | asset.metadata if asset.columns else asset.metadata,
        kinds=set(asset.kinds),
    )


def _materialize(context: dg.AssetExecutionContext, name: str, accept: Acceptor) -> Iterator[Any]:
    """Run the selected stages for the run's days, then tell Dagster of each day that is finished."""
    rara: Rara = getattr(context.resources, RESOURCE_KEY)
    source, days = sources.get(rara.home, name), []
    if context.has_partition_key or context.has_partition_key_range:
        first, last = map(date.fromisoformat, context.partition_key_range)
        with rara.home.database.connect() as connection:
            days = source.days(connection, first, last)
    keys = dict(zip(source.stages, asset_keys(source), strict=True))
    stages = [stage for stage, key in keys.items() if key in context.selected_asset_keys]
    config, is_repeated = context.op_execution_context.op_config, context.run.parent_run_id is not None
    work = Work((days[0], days[-1]) if days else None, config, rara.private, is_repeated)
    if repeats_a_command(context):
        work = replace(work, private=source.private_again(work.config))
    reporter = DagsterReporter(context.log, rara.reporter, source.is_private)
    run = source.new_run(work, context.run.run_id, reporter)

    outputs: list[Output] = []
    try:
        with run, until_cancelled(context, run), _in_turn(context, run):
            outputs = source.run(run, work, stages, accept)
    except Exception:
        # Dagster would show a private error even as the context of another, so it is dropped here.
        if not (source.is_private and run.problems):
            raise
    if run.is_cancelled:
        raise dg.DagsterExecutionInterruptedError(CANCELLED)

    for output in outputs:
        described = {day: {**metadata, RUN_ID_TAG: run.run_id} for day, metadata in output.days.items()}
        yield from _events(context, keys[output.manifest.stage], output.manifest, described, days)
    if source.stages[-1] in stages:
        yield from table_events(context.instance, source, run.run_id)
    reporter.summarize(run)
    if run.status is not RunStatus.COMPLETED:
        raise RaraError(source.public_cause(run.status, run.cause))


@contextmanager
def _in_turn(context: dg.AssetExecutionContext, run: Run) -> Iterator[None]:
    """Wait for the run's turn. An unattended run has the source to itself; the others share it."""
    kind = "" if UNATTENDED_TAG in context.run.tags else "_shared"
    query, number = f"SELECT pg_try_advisory_lock{kind}(%s)", lock_number(f"turn/{run.source}")
    with run.home.database.connect() as connection:
        if not value(connection, query, [number]):
            run.warn(f"Waiting for another run of {run.source} to end.")
            while not value(connection, query, [number]):
                time.sleep(_WAIT_SECONDS)
                job_runs.reap(connection)
                note_progress()  # the other run has a watchdog of its own
        context.instance.add_run_tags(context.run.run_id, {RUN_ID_TAG: run.run_id})
        yield


def _events(
    context: dg.AssetExecutionContext,
    key: dg.AssetKey,
    manifest: StageManifest,
    described: Mapping[date, Metadata],
    asked: list[date],
) -> Iterator[Any]:
    """Yield the events of one asset. `described` has the finished days, and `asked` the run's."""
    # An output stands for the whole range, and lets the steps that depend on it run.
    is_whole = key in context.selected_asset_keys and all(day in described for day in asked)
    in_output = set(asked) if is_whole else set()
    with batching_events(context):
        for day, metadata in described.items():
            if day not in in_output:
                yield dg.AssetMaterialization(key, partition=str(day), metadata=metadata)
    if in_output:
        add_partition_metadata(context, key, {str(day): described[day] for day in asked})
        yield dg.Output(manifest, output_name=key.path[-1])
