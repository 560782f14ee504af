"""Bound pauses and hung runs, and take the names of documents out of Dagster's tables."""

from alembic import op

revision = "0018"
down_revision = "0017"

_JSON_TEXT = r'(?:[^"\\]|\\.)*'  # up to the end of a JSON string
_NAMES = (
    (rf"""Cannot read (?:'|\\"){_JSON_TEXT}""", "A document cannot be read. `rara quarantine` names it."),
    (rf'"retry_keys": \[(?:"{_JSON_TEXT}"(?:, )?)+\]', '"retry_keys": []'),
)


def upgrade() -> None:
    op.execute("""
        ALTER TABLE rate_limits ADD updated_at timestamptz NOT NULL DEFAULT clock_timestamp();
        -- No pause was ever asked for that is longer than an hour.
        DELETE FROM rate_limits WHERE next_request_at > clock_timestamp() + interval '1 hour';
        ALTER TABLE job_runs ADD stall_seconds integer;
    """)
    connection = op.get_bind()
    for table, column in (("event_logs", "event"), ("job_ticks", "tick_body"), ("runs", "run_body")):
        if connection.exec_driver_sql(f"SELECT to_regclass('dagster.{table}')").scalar():
            for pattern, harmless in _NAMES:
                connection.exec_driver_sql(
                    f"UPDATE dagster.{table} SET {column} = regexp_replace({column}, %s, %s, 'g') "
                    f"WHERE {column} ~ %s",
                    (pattern, harmless, pattern),
                )
