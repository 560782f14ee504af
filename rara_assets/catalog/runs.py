"""`job_runs`. A run is alive for as long as its process holds the run's advisory lock."""

from collections.abc import Mapping
from datetime import date

from psycopg.types.json import Jsonb

from rara_assets.catalog.database import Connection, Row, lock, rows, value
from rara_assets.contracts import clock
from rara_assets.contracts.states import Mode, RunStatus

DIED = "The process died during this run. Nothing is lost: run it again."
_RUN_LOCKS = 0x52554E
LIVE_NUMBERS = f"""
    SELECT objid::bigint FROM pg_locks
    WHERE locktype = 'advisory' AND classid = {_RUN_LOCKS} AND objsubid = 2 AND granted
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""


def create(
    connection: Connection,
    source: str,
    job_name: str,
    mode: Mode,
    dates: tuple[date, date] | None,
    dagster_run_id: str | None,
) -> tuple[str, int]:
    """The new run's id and number. It stays alive until this connection closes."""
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
            """INSERT INTO job_runs (run_id, job_name, source, mode, first_date, last_date, dagster_run_id)
               VALUES (%s, %s, %s, %s, %s, %s, %s) RETURNING number""",
            [run_id, job_name, source, mode.value, *(dates or (None, None)), dagster_run_id],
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


def reap(connection: Connection) -> list[Row]:
    """End the runs whose process died."""
    return rows(
        connection,
        f"""UPDATE job_runs SET status = 'failed_retriable', updated_at = now(), finished_at = now(),
                error = '{DIED}'
            WHERE finished_at IS NULL AND number NOT IN ({LIVE_NUMBERS})
            RETURNING run_id, source, dagster_run_id""",
    )
