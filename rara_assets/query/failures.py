"""Failed runs and quarantined objects."""

from rara_assets.catalog import runs
from rara_assets.catalog.database import Row, rows
from rara_assets.home import Home


def failed_runs(home: Home, limit: int) -> list[Row]:
    """Newest first, each with its log."""
    with home.database.connect() as connection:
        runs.reap(connection)
        return rows(
            connection,
            """SELECT run_id, source, status, first_date, last_date, finished_at, error, dagster_run_id,
                   ARRAY(SELECT level || ': ' || message FROM job_run_logs line
                         WHERE line.run_id = run.run_id ORDER BY line.number) AS log
               FROM job_runs run WHERE finished_at NOTNULL AND status <> 'completed'
               ORDER BY number DESC LIMIT %s""",
            [limit],
        )


def quarantined(home: Home, *, include_resolved: bool) -> list[Row]:
    with home.database.connect() as connection:
        return rows(
            connection,
            """SELECT quarantine_id AS id, source, state, origin, path, reason, run_id, created_at
               FROM quarantine WHERE state <> 'resolved' OR %s ORDER BY created_at, origin""",
            [include_resolved],
        )
