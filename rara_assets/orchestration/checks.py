"""The asset checks of each source's last asset, and the sensor that evaluates them."""

import time
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

import dagster as dg
import msgspec

from rara_assets import sources
from rara_assets.contracts import clock
from rara_assets.contracts.errors import RaraError
from rara_assets.contracts.secrets import storable
from rara_assets.home import Home
from rara_assets.orchestration.names import CHECKS_SUFFIX, RESOURCE_KEY, asset_keys, stem
from rara_assets.runs import job_runs
from rara_assets.runs.source import Source

_FAULTS_SHOWN = 10
_CHECKED_EVERY = timedelta(minutes=15)
_TICK_SECONDS = 20


class _Checked(msgspec.Struct):
    at: datetime
    finished_runs: int
    results: dict[str, str]


def evaluations(home: Home, name: str) -> Iterator[dg.AssetCheckEvaluation]:
    source = sources.get(home, name)
    with home.database.connect() as connection:
        for check in source.quick_checks():
            try:
                faults, figures = list(check.problems(connection)), check.figures(connection)
            except RaraError as error:
                faults, figures = [str(error)], {}
            more = [f"And {len(faults) - _FAULTS_SHOWN} more."] if len(faults) > _FAULTS_SHOWN else []
            shown = " ".join(map(storable, [*faults[:_FAULTS_SHOWN], *more]))
            yield dg.AssetCheckEvaluation(
                asset_key=asset_keys(source)[-1],
                check_name=check.name,
                passed=not faults,
                severity=dg.AssetCheckSeverity["WARN" if check.is_warning else "ERROR"],
                metadata={"faults": dg.MetadataValue.text(shown or "None."), **figures},
            )


def source_checks(source: Source) -> dg.AssetChecksDefinition:
    key = asset_keys(source)[-1]

    @dg.multi_asset_check(
        name=stem(source) + CHECKS_SUFFIX,
        specs=[
            dg.AssetCheckSpec(check.name, asset=key, description=check.description)
            for check in source.quick_checks()
        ],
        can_subset=True,
        required_resource_keys={RESOURCE_KEY},
    )
    def checks(context: dg.AssetCheckExecutionContext) -> Iterator[dg.AssetCheckResult]:
        for each in evaluations(getattr(context.resources, RESOURCE_KEY).home, source.name):
            if each.asset_check_key in context.selected_asset_check_keys:
                yield dg.AssetCheckResult(
                    asset_key=key,
                    check_name=each.check_name,
                    passed=each.passed,
                    severity=each.severity,
                    metadata=each.metadata,
                )

    return checks


def checks_sensor(home: Home, names: Sequence[str]) -> dg.SensorDefinition:
    @dg.sensor(
        description="Evaluates each source's asset checks after its runs, and as time passes.",
        minimum_interval_seconds=30,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def rara_checks(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        checked = msgspec.json.decode(context.cursor or "{}", type=dict[str, _Checked])
        events = _check(Home(home.root), names, checked)
        return dg.SensorResult(
            skip_reason=f"Check results reported: {len(events)}.",
            asset_events=[*events],
            cursor=msgspec.json.encode(checked).decode(),
        )

    return rara_checks


def _check(home: Home, names: Sequence[str], checked: dict[str, _Checked]) -> list[dg.AssetCheckEvaluation]:
    """Evaluate the checks that are due. Results are reported after each run, or when they change."""
    events, deadline = [], time.monotonic() + _TICK_SECONDS
    with home.database.connect() as connection:
        counts = job_runs.count_by_source(connection)
    for source in sorted(names, key=lambda name: checked[name].at.timestamp() if name in checked else 0):
        (begun, finished), last = counts.get(source, (0, 0)), checked.get(source)
        has_run = last is None or last.finished_runs != finished
        is_due = has_run or (last is not None and abs(clock.now() - last.at) >= _CHECKED_EVERY)
        # While a run is writing, the stores may rightly differ.
        if is_due and 0 < begun == finished and time.monotonic() < deadline:
            found = list(evaluations(home, source))
            results = {each.check_name: str(each.metadata["faults"].value) for each in found}
            with home.database.connect() as connection:
                if job_runs.count_by_source(connection)[source][0] != begun:
                    continue
            events += found if has_run or (last and last.results != results) else []
            checked[source] = _Checked(clock.now(), finished, results)
    return events
