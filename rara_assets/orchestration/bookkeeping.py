"""Tells Dagster of many partitions at once."""

from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from typing import Any

import dagster as dg
from dagster._core.execution.context.metadata_logging import AssetMetadataHandle, OutputMetadataAccumulator

from rara_assets.orchestration.instance_storage import EventLogStorage


def materializations(
    context: dg.AssetExecutionContext,
    key: dg.AssetKey,
    output: object,
    described: Mapping[Any, Mapping[str, Any]],
    asked: list[Any],
) -> Iterator[Any]:
    """The events for one asset. `described` has each finished day's metadata, and `asked` the run's days."""
    # An output stands for the whole range, and lets the steps that depend on it run.
    in_output = set(asked) if all(day in described for day in asked) else set()
    storage = context.instance.event_log_storage
    with storage.batching(context.run.run_id) if isinstance(storage, EventLogStorage) else nullcontext():
        for day, metadata in described.items():
            if day not in in_output:
                yield dg.AssetMaterialization(key, partition=str(day), metadata=metadata)
    if in_output:
        _add_metadata(context, key, {str(day): described[day] for day in asked})
        yield dg.Output(output, output_name=key.path[-1])


def _add_metadata(
    context: dg.AssetExecutionContext, key: dg.AssetKey, described: Mapping[str, Mapping[str, Any]]
) -> None:
    """`context.add_asset_metadata` lists the whole range anew for each partition, which is quadratic.

    This is not a public interface, so Dagster's minor version is pinned and a test covers it.
    """
    step = context.get_step_execution_context()
    added: dict[Any, Mapping[str, Any]] = {
        AssetMetadataHandle(asset_key=key, partition_key=day): each for day, each in described.items()
    }
    step._metadata_accumulator = OutputMetadataAccumulator(
        per_output_metadata={**step._metadata_accumulator.per_output_metadata, **added}
    )
