"""The tables of plug-in providers, which are made from their descriptions."""

from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE plug_in_tables (
            name text PRIMARY KEY,
            source text NOT NULL,
            shape jsonb NOT NULL,
            created_at timestamptz NOT NULL DEFAULT now()
        )
    """)
