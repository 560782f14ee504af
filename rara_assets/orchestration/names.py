"""How a source shows in Dagster, and which sources a Dagster run is about."""

import dagster as dg

from rara_assets.contracts.documents import DocumentStage, dagster_name
from rara_assets.contracts.states import Stage
from rara_assets.home import Home
from rara_assets.providers.registry import provider_names

UNATTENDED_TAG = "rara/unattended"  # on the runs of sensors and schedules; its value is the source
RUN_ID_TAG = "rara/run_id"  # on runs and partitions; its value is the id in `job_runs`
CHECKS_SUFFIX = "_rara_checks"  # of the step that has a source's asset checks
ACTIVE = [
    dg.DagsterRunStatus.QUEUED,
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
    dg.DagsterRunStatus.CANCELING,
]


def stem(source: str) -> str:
    return source.replace("-", "_")


def job_name(source: str) -> str:
    return f"{stem(source)}_sync"


def step_name(source: str) -> str:
    return source if source in provider_names() else dagster_name(source)


def step_config(run: dg.DagsterRun, source: str) -> dict[str, object]:
    steps = run.run_config.get("ops")
    step = steps.get(step_name(source)) if isinstance(steps, dict) else None
    return dict((step or {}).get("config") or {})


def chain_keys(source: str) -> list[dg.AssetKey]:
    stages = Stage if source in provider_names() else DocumentStage
    return [dg.AssetKey([source, stage.value]) for stage in stages]


def sources_of(home: Home, run: dg.DagsterRun) -> list[str]:
    selected = run.asset_selection or frozenset()
    return [
        source
        for source in (*provider_names(), *home.settings.documents)
        if not selected.isdisjoint(chain_keys(source))
        or (run.job_name == job_name(source) and not selected and not run.asset_check_selection)
    ]
