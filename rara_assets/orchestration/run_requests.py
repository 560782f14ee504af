"""The runs that sensors and schedules start."""

from collections.abc import Mapping, Sequence
from datetime import date

import dagster as dg

from rara_assets.orchestration.names import UNATTENDED_TAG, step_name
from rara_assets.orchestration.partitions import range_tags
from rara_assets.providers.port import Request


def unattended_run(
    source: str,
    dates: tuple[date, date] | None,
    config: Mapping[str, object],
    *,
    keys: Sequence[dg.AssetKey] | None = None,
    tags: Mapping[str, str] | None = None,
    run_key: str | None = None,
) -> dg.RunRequest:
    """A sensor gives no run key, as Dagster would never try a failed key again."""
    return dg.RunRequest(
        run_key=run_key,
        run_config={"ops": {step_name(source): {"config": dict(config)}}},
        tags={UNATTENDED_TAG: source, **(range_tags(*dates) if dates else {}), **(tags or {})},
        asset_selection=keys,
    )


def poll_runs(source: str, requests: Sequence[Request], *, keyed: bool = False) -> list[dg.RunRequest]:
    """A schedule's runs must be `keyed`: Dagster tells those of one tick apart by their keys."""
    return [
        unattended_run(
            source,
            (each.first, each.last),
            {"poll": True, "refetch": each.refetch},
            run_key=f"{each.first}/{each.last}{'/refetch' if each.refetch else ''}" if keyed else None,
        )
        for each in requests
    ]
