"""Each source's sensor. It starts a run when there is work, the source is idle, and no back-off applies."""

from contextlib import suppress
from datetime import UTC, date, datetime

import dagster as dg
import msgspec

from rara_assets.contracts import clock
from rara_assets.contracts.errors import RaraError
from rara_assets.contracts.states import RunStatus
from rara_assets.database.connections import Connection, Row, lock_number, value
from rara_assets.datasets import document_sources, permissions
from rara_assets.datasets.held import problems_digest
from rara_assets.datasets.polling import has_changes
from rara_assets.home import Home
from rara_assets.orchestration import due_work
from rara_assets.orchestration.names import ACTIVE, chain_keys, job_name, sources_of, stem, step_config
from rara_assets.orchestration.privacy import public_cause
from rara_assets.orchestration.run_requests import poll_runs, unattended_run
from rara_assets.query.status import is_disabled
from rara_assets.runs import back_off, job_runs, marks
from rara_assets.runs.watchdog import INTERRUPTED, stall_seconds
from rara_assets.tables.planning import has_unfinished_work

RESUMES_TAG = "rara/resumes"
_MOST_RUNS_REMEMBERED = 100


class Cursor(msgspec.Struct):
    """Only the sensor's own pace. How far the data has got is in RARA's tables."""

    position: int = 0  # among the provider's entities
    tries: int = 0  # runs in a row that brought nothing
    tried_at: datetime = datetime.min.replace(tzinfo=UTC)
    problems: str | None = None  # the digest of the documents that could not be read
    reads: int = 0  # tries at those
    read_at: datetime = datetime.min.replace(tzinfo=UTC)
    seen_at: dict[str, datetime] = {}  # by run id, for runs whose end lay in the future when first seen

    def follow_clock_back(self) -> None:
        now = clock.now()
        self.tried_at, self.read_at = min(self.tried_at, now), min(self.read_at, now)
        latest = sorted(self.seen_at.items(), key=lambda seen: seen[1])[-_MOST_RUNS_REMEMBERED:]
        self.seen_at = {run_id: min(at, now) for run_id, at in latest}

    def ended_at(self, run: Row) -> datetime:
        """When a run ended, by our clock. A back-off counts from here, so no jump of a clock prolongs it."""
        if run["finished_at"] > clock.now():
            self.seen_at.setdefault(run["run_id"], clock.now())
        return self.seen_at.get(run["run_id"]) or run["finished_at"]


def source_sensor(home: Home, source: str, start: date) -> dg.SensorDefinition:
    """`start` is the source's first partition."""
    if source in home.settings.documents:
        seconds, is_on = home.settings.documents[source].lane.poll_seconds, True
    else:
        provider = home.provider(source)
        seconds, is_on = provider.poll_seconds, provider.settings.unattended
    root = home.root

    def tick(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        cursor = msgspec.json.decode(context.cursor or "{}", type=Cursor)
        cursor.follow_clock_back()
        found = _Tick(Home(root), context.instance, source, start, cursor).evaluate()
        saved = msgspec.json.encode(cursor).decode()
        if isinstance(found, str):
            return dg.SensorResult(skip_reason=found, cursor=saved)
        return dg.SensorResult(run_requests=found, cursor=saved)

    return dg.SensorDefinition(
        name=f"{stem(source)}_sensor",
        description=f"Syncs {source} when it has changed or lacks a day, and tries failed work again.",
        job_name=job_name(source),
        evaluation_fn=tick,
        minimum_interval_seconds=seconds,
        default_status=dg.DefaultSensorStatus["RUNNING" if is_on else "STOPPED"],
    )


class _Tick:
    """Each step gives the runs to start, or the reason for none."""

    _connection: Connection

    def __init__(
        self, home: Home, instance: dg.DagsterInstance, source: str, start: date, cursor: Cursor
    ) -> None:
        self._home = home
        self._instance = instance
        self._source = source
        self._start = start
        self._cursor = cursor

    def evaluate(self) -> list[dg.RunRequest] | str:
        home, source = self._home, self._source
        if source not in home.settings.providers and source not in home.settings.documents:
            return f"{source} is no longer in rara.toml."
        with home.database.connect() as self._connection:
            # A tick that Dagster has cut off goes on running. One that hangs loses its lock with its session.
            self._connection.execute(f"SET idle_session_timeout = '{max(stall_seconds(home.secrets), 60)}s'")
            if not value(
                self._connection, "SELECT pg_try_advisory_lock(%s)", [lock_number(f"tick/{source}")]
            ):
                return "The tick before is still asking."
            if is_disabled(home, self._connection, source):
                return f"{source} is disabled. `rara source enable {source}` turns it on."
            if self._is_busy():
                return f"A run of {source} is under way."
            found = self._runs_for_permissions() or self._resumed_ranges() or self._poll()
            if not isinstance(found, str) and self._is_busy():  # asking took a while
                return f"A run of {source} is under way."
            return found

    def _is_busy(self) -> bool:
        job_runs.reap(self._connection)
        query = "SELECT true FROM job_runs WHERE source = %s AND finished_at IS NULL"
        active = self._instance.get_runs(dg.RunsFilter(statuses=ACTIVE))
        return any(self._source in sources_of(self._home, run) for run in active) or bool(
            value(self._connection, query, [self._source])
        )

    def _runs_for_permissions(self) -> list[dg.RunRequest]:
        """New permissions in the settings apply offline, so they wait for no back-off."""
        if source := self._home.settings.documents.get(self._source):
            state = document_sources.get(self._connection, self._source)
            if state.last_page and permissions.limits(source, state) is not None:
                return self._document_sync()
        return []

    def _resumed_ranges(self) -> list[dg.RunRequest]:
        failed = back_off.unfinished_ranges(self._connection, self._source, self._cursor.ended_at)
        return [request for each in failed if (request := self._resumed(each))]

    def _resumed(self, failed: Row) -> dg.RunRequest | None:
        if failed["retry_at"] > clock.now() or failed["first_date"] < self._start:
            return None
        run = self._instance.get_run_by_id(failed["dagster_run_id"])
        if (
            run is None
            or not run.is_failure
            or (run.remote_job_origin is None and failed["error"] == INTERRUPTED)
        ):
            return None  # someone deleted or cancelled it, or pressed Ctrl-C on its command
        if self._instance.get_runs_count(dg.RunsFilter(tags={RESUMES_TAG: failed["run_id"]})):
            return None  # that run now stands for it, even if it was cancelled before it began
        keys = [key for key in chain_keys(self._source) if key in (run.asset_selection or ())]
        return unattended_run(
            self._source,
            (failed["first_date"], failed["last_date"]),
            # A person confirmed what the source said then, and not whatever it says at a later try.
            step_config(run, self._source) | {"allow_deletes": False},
            keys=keys or None,
            tags={RESUMES_TAG: failed["run_id"]},
        )

    def _poll(self) -> list[dg.RunRequest] | str:
        cursor, now = self._cursor, clock.now()
        polls = back_off.latest_polls(self._connection, self._source)
        polls = [poll | {"finished_at": cursor.ended_at(poll)} for poll in polls]
        if retry_at := back_off.retry_poll_at(self._home, self._source, polls):
            if retry_at > now:
                cause = public_cause(self._source, polls[0]["status"], polls[0]["error"])
                return f"The next try is at {retry_at:%Y-%m-%d %H:%M:%S} UTC. Last time: {cause}"
            cursor.tries = 0
        if polls and polls[0]["is_fruitful"] and polls[0]["finished_at"] > cursor.tried_at:
            cursor.tries = 0
        if (retry_at := cursor.tried_at + back_off.after_fruitless(cursor.tries)) > now:
            return f"The last runs brought nothing new. The next try is at {retry_at:%Y-%m-%d %H:%M:%S} UTC."

        if is_documents := self._source in self._home.settings.documents:
            found = self._document_runs()
        else:
            found = self._market_runs(is_retry=bool(polls) and polls[0]["status"] != RunStatus.COMPLETED)
        if isinstance(found, str):
            cursor.tries = 0
            return (is_documents and self._runs_for_unread()) or found
        cursor.tries, cursor.tried_at = cursor.tries + 1, now
        return found

    def _document_runs(self) -> list[dg.RunRequest] | str:
        with suppress(Exception):  # the run meets the same failure, and records it where it stays private
            if not has_changes(self._home, self._source):
                marks.note_checked(self._home, self._source)
                return "Nothing has changed."
        return self._document_sync()

    def _runs_for_unread(self) -> list[dg.RunRequest]:
        """No change tells that a document can now be read. These runs hold up no other, being paced apart."""
        cursor, now = self._cursor, clock.now()
        if (problems := problems_digest(self._connection, self._source)) != cursor.problems:
            cursor.problems, cursor.reads, cursor.read_at = problems, 1, now
        if problems is None or cursor.read_at + back_off.after_unread(cursor.reads) > now:
            return []
        cursor.reads, cursor.read_at = cursor.reads + 1, now
        return self._document_sync()

    def _document_sync(self) -> list[dg.RunRequest]:
        today = clock.now().date()
        return [unattended_run(self._source, (today, today), {"poll": True})]

    def _market_runs(self, *, is_retry: bool) -> list[dg.RunRequest] | str:
        home, connection, cursor = self._home, self._connection, self._cursor
        provider = home.provider(self._source)
        try:
            provider.endpoint()
        except RaraError as error:
            return f"It cannot be asked. {error}"
        if not (is_due := is_retry or due_work.has_gaps(home, connection, provider)):
            is_due, cursor.position = due_work.ask_for_news(home, connection, provider, cursor.position)
        if is_due and (requests := due_work.catch_up(home, connection, provider)):
            if requests[-1].first < self._start:
                return "Its start has moved. The new partitions are loaded within a minute."
            return poll_runs(self._source, requests)
        if has_unfinished_work(home.disk, connection, provider.spec):
            return [unattended_run(self._source, None, {"poll": True})]
        return (
            f"Nothing new so far; the next tick goes on from {cursor.position}."
            if cursor.position
            else "Nothing has changed."
        )
