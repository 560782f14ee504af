"""Indexes that keep runs, ticks and `rara status` quick in a home of a million raw objects."""

from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.execute("""
        DROP INDEX raw_objects_source_logical_date_idx, table_partitions_source_logical_date_idx;
        CREATE INDEX ON raw_objects (source, logical_date) INCLUDE (payload_bytes);
        CREATE INDEX ON table_partitions (source, logical_date) INCLUDE (rows);
        CREATE INDEX ON table_partitions (table_name, updated_at);
        CREATE INDEX raw_objects_quarantined ON raw_objects (source) WHERE state = 'quarantined';
        CREATE INDEX ON job_runs (finished_at);
        CREATE INDEX ON job_runs (source, first_date);
    """)
