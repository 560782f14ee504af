"""What could not be read of each document. It is null for artifacts that earlier releases made."""

from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    op.execute("ALTER TABLE dataset_artifacts ADD warnings text")
