"""Finds the documents that could not be read without a pass over all that are held."""

from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.execute("CREATE INDEX source_documents_problems ON source_documents (source) WHERE problem NOTNULL")
