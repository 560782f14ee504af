"""Reads what `job_runs` says of past and present runs."""

from collections.abc import Sequence
from datetime import date, datetime

from rara_assets.contracts.watchdog import INTERRUPTED, STALLED
from rara_assets.database.connections import Connection, Row, rows, value
from rara_assets.runs import job_runs


def is_running(connection: Connection, source: str) -> bool:
    job_runs.reap(connection)
    return bool(
        value(connection, "SELECT 1 FROM job_runs WHERE source = %s AND finished_at ISNULL", [source])
    )


def counts(connection: Connection, source: str) -> tuple[int, int]:
    """Return how many of the source's runs have begun, and how many have finished."""
    query = "SELECT count(*), count(finished_at) FROM job_runs WHERE source = %s"
    ((begun, finished),) = connection.execute(query, [source])
    return begun, finished


def first_date(connection: Connection, source: str) -> date | None:
    day: date | None = value(connection, "SELECT min(first_date) FROM job_runs WHERE source = %s", [source])
    return day


def polled_until(connection: Connection, source: str) -> date | None:
    query = "SELECT max(last_date) FROM job_runs WHERE (source, mode, status) = (%s, 'poll', 'completed')"
    day: date | None = value(connection, query, [source])
    return day


def polled_at(connection: Connection, source: str) -> datetime | None:
    """Return the end of the last poll that got all that the source would give."""
    query = """SELECT finished_at FROM job_runs
               WHERE source = %s AND mode = 'poll' AND status IN ('completed', 'quarantined')
               ORDER BY number DESC LIMIT 1"""
    at: datetime | None = value(connection, query, [source])
    return at


def latest_polls(connection: Connection, source: str) -> list[Row]:
    """Return the last ten polls that have ended, newest first."""
    query = """SELECT run_id, status, error, finished_at, counts ?| '{rows_written,version}' AS is_fruitful
               FROM job_runs WHERE source = %s AND mode = 'poll' AND finished_at NOTNULL
               ORDER BY number DESC LIMIT 10"""
    return rows(connection, query, [source])


def since_last_publication(connection: Connection, source: str) -> list[str]:
    """Return the ids of the runs after the last poll that wrote its last stage."""
    query = """SELECT run_id FROM job_runs WHERE source = %(source)s AND number > coalesce((
                   SELECT number FROM job_runs WHERE source = %(source)s AND mode = 'poll'
                       AND status IN ('completed', 'quarantined') AND run_id IN (
                           SELECT run_id FROM job_run_transitions WHERE status = 'structured_written')
                   ORDER BY number DESC LIMIT 1), 0)"""
    return [run_id for (run_id,) in connection.execute(query, {"source": source})]


def unfinished_ranges(connection: Connection, source: str) -> list[Row]:
    """Return the failed runs whose dates no later run has covered, each with its number of `tries`.

    They are backfills that may yet succeed, and polls that were cut short before they told Dagster of the
    days that they had loaded.
    """
    return rows(
        connection,
        """SELECT *, (SELECT count(*) FROM job_runs
                      WHERE (source, mode, status, first_date, last_date)
                          = (run.source, run.mode, run.status, run.first_date, run.last_date)) AS tries
           FROM job_runs run
           WHERE source = %s AND status = 'failed_retriable' AND (mode = 'backfill' OR error IN (%s, %s, %s))
               AND first_date NOTNULL AND dagster_run_id NOTNULL AND NOT EXISTS (
                   SELECT FROM job_runs later
                   WHERE (later.source, later.mode) = (run.source, run.mode) AND later.number > run.number
                       AND later.first_date <= run.first_date AND later.last_date >= run.last_date)
           ORDER BY number""",
        [source, job_runs.DIED, INTERRUPTED, STALLED],
    )


def of_dagster_runs(connection: Connection, dagster_run_ids: Sequence[str]) -> list[Row]:
    return rows(connection, "SELECT * FROM job_runs WHERE dagster_run_id = ANY(%s)", [list(dagster_run_ids)])


def finished_after(connection: Connection, instant: datetime) -> list[Row]:
    query = "SELECT * FROM job_runs WHERE finished_at > %s AND finished_at <= now() ORDER BY finished_at"
    return rows(connection, query, [instant])


def status_changes(connection: Connection, after: datetime, until: datetime) -> list[Row]:
    """Return the first twenty runs of this time that ended otherwise than the try before them."""
    return rows(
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
        [after, until],
    )
