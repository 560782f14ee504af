"""Records which home the database belongs to."""

from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE home_identity (
            home_id text NOT NULL,
            folder bytea NOT NULL,
            address text NOT NULL
        );
        CREATE UNIQUE INDEX home_identity_one_row ON home_identity ((true));
    """)
