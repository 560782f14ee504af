"""`job_runs`. A run is alive for as long as its process holds the run's advisory lock."""

from collections.abc import Mapping
from datetime import date

from psycopg.types.json import Jsonb

from rara_assets.contracts import clock
from rara_assets.contracts.states import Mode, RunStatus
from rara_assets.contracts.watchdog import STALLED
from rara_assets.database.connections import Connection, Row, lock, rows, value

DIED = "The process died during this run. Nothing is lost: run it again."
_RUN_LOCKS = 0x52554E
LIVE_NUMBERS = f"""
    SELECT objid::bigint FROM pg_locks
    WHERE locktype = 'advisory' AND classid = {_RUN_LOCKS} AND objsubid = 2 AND granted
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""
# A living run beats every few seconds. A short limit gets a margin, for a machine under load.
_FROZEN = f"""
    SELECT run_id, application_name FROM job_runs
    JOIN pg_locks ON locktype = 'advisory' AND classid = {_RUN_LOCKS} AND objid = number::oid AND objsubid = 2
    JOIN pg_stat_activity USING (pid)
    WHERE finished_at IS NULL AND datname = current_database() AND usename = current_user AND state = 'idle'
        AND state_change < clock_timestamp() - make_interval(secs => greatest(stall_seconds, 3))
        AND stall_seconds NOTNULL
"""


def create(
    connection: Connection,
    source: str,
    job_name: str,
    mode: Mode,
    dates: tuple[date, date] | None,
    dagster_run_id: str | None,
    stall_seconds: int | None = None,
) -> tuple[str, int]:
    """The new run's id and number. It stays alive until this connection closes.

    With `stall_seconds`, `reap` ends it once this connection has been silent for that long.
    """
    prefix = f"{clock.now():%Y-%m-%dT%H:%M:%SZ}_{job_name}_"
    with connection.transaction():
        lock(connection, "job_runs")
        taken = value(
            connection,
            "SELECT count(*) FROM job_runs WHERE run_id = ANY(%s)",
            [[f"{prefix}{number:03}" for number in range(1, 1000)]],
        )
        run_id = f"{prefix}{taken + 1:03}"
        number = value(
            connection,
            """INSERT INTO job_runs
                   (run_id, job_name, source, mode, first_date, last_date, dagster_run_id, stall_seconds)
               VALUES (%s, %s, %s, %s, %s, %s, %s, %s) RETURNING number""",
            [run_id, job_name, source, mode.value, *(dates or (None, None)), dagster_run_id, stall_seconds],
        )
        _keep_alive(connection, number)
    return run_id, number


def reserve_number(connection: Connection) -> int:
    """For work that precedes its run. No run gets this number, and it is live until the connection closes."""
    number: int = value(connection, "SELECT nextval(pg_get_serial_sequence('job_runs', 'number'))")
    _keep_alive(connection, number)
    return number


def _keep_alive(connection: Connection, number: int) -> None:
    connection.execute("SELECT pg_advisory_lock(%s, %s)", [_RUN_LOCKS, number])


def advance(connection: Connection, run_id: str, status: RunStatus) -> None:
    connection.execute(
        "UPDATE job_runs SET status = %s, updated_at = now() WHERE run_id = %s", [status.value, run_id]
    )


def finish(
    connection: Connection, run_id: str, status: RunStatus, error: str | None, counts: Mapping[str, int]
) -> None:
    connection.execute(
        """UPDATE job_runs SET status = %s, error = %s, counts = %s, updated_at = now(), finished_at = now()
           WHERE run_id = %s AND finished_at IS NULL""",
        [status.value, error, Jsonb(dict(counts)), run_id],
    )


def log(connection: Connection, run_id: str, level: str, message: str) -> None:
    connection.execute(
        "INSERT INTO job_run_logs (run_id, level, message) VALUES (%s, %s, %s)", [run_id, level, message]
    )


def live_numbers(connection: Connection) -> set[int]:
    return {number for (number,) in connection.execute(LIVE_NUMBERS)}


def beat(connection: Connection) -> bool:
    """Show that this connection's run is alive. Return whether another of its sessions is in a long query."""
    return bool(
        value(
            connection,
            """SELECT true FROM pg_stat_activity
               WHERE application_name = current_setting('application_name') AND pid <> pg_backend_pid()
                   AND state = 'active' AND query_start < clock_timestamp() - interval '0.1 s'""",
        )
    )


def end_sessions(connection: Connection, application_name: str) -> None:
    """End the other sessions of this name, which frees their locks and rolls back their transactions."""
    connection.execute(
        """SELECT pg_terminate_backend(pid) FROM pg_stat_activity
           WHERE application_name = %s AND usename = current_user AND datname = current_database()
               AND pid <> pg_backend_pid()""",
        [application_name],
    )


def reap(connection: Connection) -> list[Row]:
    """End the runs whose process died, or is frozen. Return those that died."""
    for run_id, application_name in connection.execute(_FROZEN).fetchall():
        finish(connection, run_id, RunStatus.FAILED_RETRIABLE, STALLED, {})
        end_sessions(connection, application_name)
    return rows(
        connection,
        f"""UPDATE job_runs SET status = 'failed_retriable', updated_at = now(), finished_at = now(),
                error = '{DIED}'
            WHERE finished_at IS NULL AND number NOT IN ({LIVE_NUMBERS})
            RETURNING run_id, source, dagster_run_id""",
    )
