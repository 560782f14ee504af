"""Ends the runs whose process died, in Dagster and in `job_runs`, and frees what they held."""

from datetime import date, timedelta
from typing import Any

import dagster as dg

from rara_assets.contracts import clock
from rara_assets.contracts.states import Mode, RunStatus
from rara_assets.database.connections import Connection, lock, rows, value
from rara_assets.datasets import document_sources
from rara_assets.home import Home
from rara_assets.orchestration.instance_storage import RunStorage, ScheduleStorage, is_alive
from rara_assets.orchestration.names import ACTIVE, sources_of, step_config, step_name
from rara_assets.orchestration.partitions import RANGE_TAGS
from rara_assets.runs import job_runs
from rara_assets.runs.watchdog import STALLED

_TIME_TO_START = timedelta(minutes=3)
_FAILURES_LOOKED_AT = 50


def reap(home: Home, instance: dg.DagsterInstance, *, at_start_up: bool = False) -> list[str]:
    """The ids of the Dagster runs that it failed. At start-up, no run can be on its way to a process."""
    reaped = []
    with home.database.connect() as connection:
        job_runs.reap(connection)
        document_sources.reap(connection)
        for record in instance.get_run_records(dg.RunsFilter(statuses=ACTIVE)):
            run = record.dagster_run
            if not sources_of(home, run) or not _is_dead(connection, instance, record, at_start_up):
                continue
            latest = instance.get_run_by_id(run.run_id)
            if latest is None or latest.status != run.status:
                continue  # it moved on meanwhile
            if run.status == dg.DagsterRunStatus.CANCELING:
                instance.report_run_canceled(run)
            else:
                instance.report_run_failed(run, job_runs.DIED)
            if instance.event_log_storage.supports_global_concurrency_limits:
                instance.event_log_storage.free_concurrency_slots_for_run(run.run_id)
            reaped.append(run.run_id)
        _record_early_failures(home, connection, instance)
    return reaped


def _is_dead(
    connection: Connection, instance: dg.DagsterInstance, record: dg.RunRecord, at_start_up: bool
) -> bool:
    run = record.dagster_run
    is_late = (
        abs(clock.now().timestamp() - record.update_timestamp.timestamp()) > _TIME_TO_START.total_seconds()
    )
    if run.status == dg.DagsterRunStatus.QUEUED:
        return False
    if run.status == dg.DagsterRunStatus.NOT_STARTED:
        return is_late
    if record.start_time is None:
        # Any other launcher may keep a run waiting for a free worker.
        return isinstance(instance.run_launcher, dg.DefaultRunLauncher) and (is_late or at_start_up)
    query = "SELECT bool_and(error IS NOT DISTINCT FROM %s) FROM job_runs WHERE dagster_run_id = %s"
    if isinstance(instance.run_storage, RunStorage):
        # A frozen process still holds Dagster's run.
        return not is_alive(connection, run.run_id) or bool(value(connection, query, [STALLED, run.run_id]))
    query = "SELECT true FROM job_runs WHERE dagster_run_id = %s AND error IN (%s, %s)"
    return bool(value(connection, query, [run.run_id, job_runs.DIED, STALLED]))


def follow_clock_back(home: Home, instance: dg.DagsterInstance) -> None:
    """Forget the ticks that lie in the future: Dagster would start no other until their time has come."""
    now = clock.now().timestamp()
    for state in instance.all_instigator_state():
        if (data := state.instigator_data) is None:
            continue
        ahead: dict[str, Any] = {
            name: now
            for name, at in data._asdict().items()
            if name.endswith("_timestamp") and at and at > now
        }
        if ahead:
            instance.update_instigator_state(state.with_data(data._replace(**ahead)))
    if isinstance(instance.schedule_storage, ScheduleStorage):
        with home.database.connect() as connection:
            connection.execute("DELETE FROM dagster.job_ticks WHERE timestamp > %s", [clock.now()])


def _record_early_failures(home: Home, connection: Connection, instance: dg.DagsterInstance) -> None:
    """A run that ended before it had a job run gets one, so that it is listed, told of and tried again."""
    failed = instance.get_runs(
        dg.RunsFilter(statuses=[dg.DagsterRunStatus.FAILURE]), limit=_FAILURES_LOOKED_AT
    )
    with connection.transaction():
        lock(connection, "job_runs")
        query = "SELECT dagster_run_id, source FROM job_runs WHERE dagster_run_id = ANY(%s)"
        known = {tuple(row.values()) for row in rows(connection, query, [[run.run_id for run in failed]])}
        for run in reversed(failed):
            for source in sources_of(home, run):
                if (run.run_id, source) not in known:
                    _record(connection, instance, run, source)


def _record(connection: Connection, instance: dg.DagsterInstance, run: dg.DagsterRun, source: str) -> None:
    config = step_config(run, source)
    mode = Mode.IMPORT if config.get("import_paths") else Mode.POLL if config.get("poll") else Mode.BACKFILL
    first, last = (run.tags.get(tag) or run.tags.get("dagster/partition") for tag in RANGE_TAGS)
    dates = (date.fromisoformat(first), date.fromisoformat(last)) if first and last else None
    run_id, _ = job_runs.create(connection, source, f"{step_name(source)}_{mode}", mode, dates, run.run_id)
    if instance.all_logs(run.run_id, dg.DagsterEventType.STEP_FAILURE):
        cause = f"A step failed before this run began. Dagster's run {run.run_id} has the cause."
        job_runs.finish(connection, run_id, RunStatus.FAILED_TERMINAL, cause, {})
    else:
        job_runs.finish(connection, run_id, RunStatus.FAILED_RETRIABLE, job_runs.DIED, {})
