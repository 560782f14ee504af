"""Posts failures and stale sources to RARA_WEBHOOK_URL. The URL is a secret, as whoever has it can post."""

import logging
from collections.abc import Mapping
from datetime import datetime, timedelta

import dagster as dg
import httpx
import msgspec

from rara_assets import sources
from rara_assets.contracts import clock
from rara_assets.contracts.errors import RaraError, RetriableError, UsageError
from rara_assets.contracts.secrets import storable
from rara_assets.database.connections import Connection, Row, value
from rara_assets.home import Home
from rara_assets.raw import quarantine
from rara_assets.runs import job_runs

VARIABLE = "RARA_WEBHOOK_URL"
_SECONDS = 10
_TIME_TO_CATCH_UP = timedelta(minutes=30)  # how long to wait after downtime before reporting a stale source
_FAILURES_TOLD_AT_FIRST = timedelta(hours=1)


class _Told(msgspec.Struct):
    failures_until: datetime
    stale_since: dict[str, datetime] = {}
    stale: set[str] = set()
    quarantined: set[str] = set()  # sources that sync, but whose recovery waits for the quarantine to empty


def alerts_sensor(home: Home) -> dg.SensorDefinition:
    @dg.sensor(
        description=f"Posts failures, recoveries and stale sources to {VARIABLE}.",
        minimum_interval_seconds=30,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def rara_alerts(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        told = _Told(clock.now() - _FAILURES_TOLD_AT_FIRST)
        if context.cursor:
            told = msgspec.json.decode(context.cursor, type=_Told)
        try:
            outcome = _alert(Home(home.root), told)
        except RaraError as error:
            context.log.warning(outcome := str(error))
        return dg.SensorResult(skip_reason=outcome, cursor=msgspec.json.encode(told).decode())

    return rara_alerts


def _alert(home: Home, told: _Told) -> str:
    """Send the alerts that are due. `told` moves on with each one that is delivered."""
    if (url := webhook_address(home)) is None:
        told.failures_until = max(told.failures_until, clock.now() - _FAILURES_TOLD_AT_FIRST)
        return f"{VARIABLE} is not set."
    with home.database.connect() as connection:
        sent = _alert_of_failures(home, connection, url, told)
        sent += _alert_of_staleness(home, connection, url, told)
    return f"Alerts sent: {sent}."


def _alert_of_failures(home: Home, connection: Connection, url: httpx.URL, told: _Told) -> int:
    """Tell of new failures and of recoveries. A retry that fails like the try before it is no news."""
    now = value(connection, "SELECT clock_timestamp()")  # the clock that dates the runs
    if told.failures_until > now:  # it has been set back
        told.failures_until = now - _FAILURES_TOLD_AT_FIRST
    sent, changes = 0, job_runs.status_changes(connection, told.failures_until, now)
    for index, run in enumerate(changes):
        source = run["source"]
        if run["status"] != "completed":
            cause = sources.get(home, source).public_cause(run["status"], run["error"])
            _post(url, "failure", source, f"{source} ended {run['status']}. {cause}", _details(run))
            sent += 1
        elif run["former_status"] == "quarantined":
            told.quarantined.add(source)  # a run that passes a bad object by has not read it
        else:
            _post(url, "recovered", source, _recovery(connection, run), _details(run))
            sent += 1
        # Runs that were reaped together ended at the same instant.
        if all(later["finished_at"] > run["finished_at"] for later in changes[index + 1 :]):
            told.failures_until = run["finished_at"]
    for source in sorted(told.quarantined):
        last = job_runs.last_of(connection, source)
        if last and last["status"] == "completed" and not quarantine.count_open(connection, source):
            _post(url, "recovered", source, f"{source} has nothing in quarantine any more.", _details(last))
            told.quarantined.remove(source)
            sent += 1
    return sent


def _recovery(connection: Connection, run: Row) -> str:
    """Say no more than the run has shown: a backfill tells nothing of the source's polls."""
    what = "works again" if run["mode"] == "poll" else f"has loaded {run['first_date']} to {run['last_date']}"
    waiting = quarantine.count_open(connection, run["source"])
    return f"{run['source']} {what}." + (f" Still in quarantine: {waiting:,}." if waiting else "")


def _details(run: Row) -> dict[str, str | None]:
    return {name: run[name] for name in ("run_id", "status", "dagster_run_id")}


def _alert_of_staleness(home: Home, connection: Connection, url: httpx.URL, told: _Told) -> int:
    sent, now = 0, clock.now()
    for source in (each for each in sources.that_are_on(home) if each.is_unattended):
        name = source.name
        try:
            reason = None if source.is_disabled(connection) else source.staleness(connection)
        except RaraError as error:
            reason = str(error)
        if reason is None:
            told.stale_since.pop(name, None)
            told.stale.discard(name)
        elif (
            abs(now - told.stale_since.setdefault(name, now)) >= _TIME_TO_CATCH_UP and name not in told.stale
        ):
            _post(url, "stale", name, f"{name} is stale. {reason}", {})
            told.stale.add(name)
            sent += 1
    return sent


def webhook_address(home: Home) -> httpx.URL | None:
    if VARIABLE not in home.secrets:
        return None
    try:
        url = httpx.URL(home.secrets[VARIABLE])
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise UsageError(f"{VARIABLE} is not a URL. It must begin with https:// or http://.")
    return url


def _post(url: httpx.URL, event: str, source: str, text: str, details: Mapping[str, str | None]) -> None:
    """Post one alert. Chat services show `text`, where a file's name must not become a mention."""
    plain = storable(f"RARA: {text}").replace("<", "\N{SINGLE LEFT-POINTING ANGLE QUOTATION MARK}")
    body = {"text": plain, "event": event, "source": source, **details}

    def keeps_url_out(record: logging.LogRecord) -> bool:
        return not (isinstance(record.args, tuple) and url in record.args)

    logger = logging.getLogger("httpx")
    logger.filters.insert(0, keeps_url_out)
    try:
        reply = httpx.post(url, json=body, timeout=_SECONDS)
        fault = None if reply.is_success else f"answered HTTP {reply.status_code}"
    except httpx.HTTPError as error:
        fault = f"cannot be reached ({type(error).__name__})"
    finally:
        logger.removeFilter(keeps_url_out)
    if fault:  # raised out here, so that httpx's exception is not chained to it
        raise RetriableError(f"The webhook {fault}. Check {VARIABLE}; the alert is sent again.")
