"""The sensors that look after all sources: the reaper, the asset checks and the alerts."""

import time
from collections.abc import Sequence
from datetime import datetime, timedelta

import dagster as dg
import httpx
import msgspec

from rara_assets.contracts import clock
from rara_assets.contracts.errors import RaraError
from rara_assets.database.connections import Connection, rows, value
from rara_assets.home import Home
from rara_assets.orchestration import checks, reaper, webhook
from rara_assets.orchestration.privacy import public_cause
from rara_assets.query.status import is_disabled, staleness

_CHECKED_EVERY = timedelta(minutes=15)
_TICK_SECONDS = 20
_TIME_TO_CATCH_UP = timedelta(minutes=30)  # after downtime, before a stale source is told of
_FAILURES_TOLD_AT_FIRST = timedelta(hours=1)


class _Checked(msgspec.Struct):
    at: datetime
    finished_runs: int
    results: dict[str, str]


class _Told(msgspec.Struct):
    failures_until: datetime
    stale_since: dict[str, datetime] = {}
    stale: set[str] = set()


def watch_sensors(home: Home, sources: Sequence[str]) -> list[dg.SensorDefinition]:
    root, running = home.root, dg.DefaultSensorStatus.RUNNING

    @dg.sensor(minimum_interval_seconds=15, default_status=running)
    def rara_reaper(context: dg.SensorEvaluationContext) -> dg.SkipReason:
        """Fails the runs whose process died, and frees their leases and pool slots."""
        reaped = reaper.reap(Home(root), context.instance)
        return dg.SkipReason(f"Ended {', '.join(reaped)}." if reaped else "No run has died.")

    @dg.sensor(minimum_interval_seconds=30, default_status=running)
    def rara_checks(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Evaluates each source's asset checks after its runs, and as time passes."""
        checked = msgspec.json.decode(context.cursor or "{}", type=dict[str, _Checked])
        events = _check(Home(root), sources, checked)
        return dg.SensorResult(
            skip_reason=f"Check results reported: {len(events)}.",
            asset_events=[*events],
            cursor=msgspec.json.encode(checked).decode(),
        )

    @dg.sensor(minimum_interval_seconds=30, default_status=running)
    def rara_alerts(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Posts failures and stale sources to RARA_WEBHOOK_URL."""
        told = _Told(clock.now() - _FAILURES_TOLD_AT_FIRST)
        if context.cursor:
            told = msgspec.json.decode(context.cursor, type=_Told)
        try:
            outcome = _alert(Home(root), told)
        except RaraError as error:
            context.log.warning(outcome := str(error))
        return dg.SensorResult(skip_reason=outcome, cursor=msgspec.json.encode(told).decode())

    return [rara_reaper, rara_checks, rara_alerts]


def _check(home: Home, sources: Sequence[str], checked: dict[str, _Checked]) -> list[dg.AssetCheckEvaluation]:
    """Results are reported after each run, and otherwise only when they change."""
    events, deadline = [], time.monotonic() + _TICK_SECONDS
    with home.database.connect() as connection:
        query = "SELECT source, count(*), count(finished_at) FROM job_runs GROUP BY source"
        counts = {source: (begun, finished) for source, begun, finished in connection.execute(query)}
    for source in sorted(sources, key=lambda name: checked[name].at.timestamp() if name in checked else 0):
        (begun, finished), last = counts.get(source, (0, 0)), checked.get(source)
        has_run = last is None or last.finished_runs != finished
        is_due = has_run or (last is not None and abs(clock.now() - last.at) >= _CHECKED_EVERY)
        # While a run is writing, the stores may rightly differ.
        if is_due and 0 < begun == finished and time.monotonic() < deadline:
            found = list(checks.evaluations(home, source))
            results = {each.check_name: str(each.metadata["faults"].value) for each in found}
            with home.database.connect() as connection:
                if value(connection, "SELECT count(*) FROM job_runs WHERE source = %s", [source]) != begun:
                    continue
            events += found if has_run or (last and last.results != results) else []
            checked[source] = _Checked(clock.now(), finished, results)
    return events


def _alert(home: Home, told: _Told) -> str:
    """`told` moves on with each alert that is delivered."""
    if (url := webhook.address(home)) is None:
        told.failures_until = max(told.failures_until, clock.now() - _FAILURES_TOLD_AT_FIRST)
        return f"{webhook.VARIABLE} is not set."
    with home.database.connect() as connection:
        sent = _alert_of_failures(connection, url, told) + _alert_of_staleness(home, connection, url, told)
    return f"Alerts sent: {sent}."


def _alert_of_failures(connection: Connection, url: httpx.URL, told: _Told) -> int:
    """A retry that fails as the try before it did is no news, and the success that ends them is."""
    now = value(connection, "SELECT clock_timestamp()")  # the clock that dates the runs
    if told.failures_until > now:  # it has been set back
        told.failures_until = now - _FAILURES_TOLD_AT_FIRST
    changes = rows(
        connection,
        """SELECT run.* FROM job_runs run LEFT JOIN LATERAL (
               SELECT status FROM job_runs before
               WHERE (before.source, before.mode) = (run.source, run.mode) AND before.number < run.number
                   AND before.finished_at NOTNULL
                   AND (run.mode = 'poll'
                        OR (before.first_date, before.last_date) = (run.first_date, run.last_date))
               ORDER BY number DESC LIMIT 1) before ON true
           WHERE finished_at > %s AND finished_at <= %s AND run.status <> coalesce(before.status, 'completed')
           ORDER BY finished_at LIMIT 20""",
        [told.failures_until, now],
    )
    for index, run in enumerate(changes):
        source, details = run["source"], {name: run[name] for name in ("run_id", "status", "dagster_run_id")}
        if run["status"] == "completed":
            webhook.post(url, "recovered", source, f"{source} works again.", details)
        else:
            cause = public_cause(source, run["status"], run["error"])
            webhook.post(url, "failure", source, f"{source} ended {run['status']}. {cause}", details)
        # Runs that were reaped together ended at the same instant.
        if all(later["finished_at"] > run["finished_at"] for later in changes[index + 1 :]):
            told.failures_until = run["finished_at"]
    return len(changes)


def _alert_of_staleness(home: Home, connection: Connection, url: httpx.URL, told: _Told) -> int:
    providers = [name for name, settings in home.settings.providers.items() if settings.unattended]
    sent, now = 0, clock.now()
    for source in (*providers, *home.settings.documents):
        try:
            reason = None if is_disabled(home, connection, source) else staleness(home, connection, source)
        except RaraError as error:
            reason = str(error)
        if reason is None:
            told.stale_since.pop(source, None)
            told.stale.discard(source)
        elif (
            abs(now - told.stale_since.setdefault(source, now)) >= _TIME_TO_CATCH_UP
            and source not in told.stale
        ):
            webhook.post(url, "stale", source, f"{source} is stale. {reason}", {})
            told.stale.add(source)
            sent += 1
    return sent
