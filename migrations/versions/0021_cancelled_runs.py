"""Note which runs a person cancelled, since those are no failures and are not tried again."""

from alembic import op

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    op.execute("""
        ALTER TABLE job_runs ADD cancelled boolean NOT NULL DEFAULT false;
        CREATE INDEX job_runs_cancelled ON job_runs (source, number) WHERE cancelled;
    """)
