"""Why a file was skipped, and the permission settings that a source's held ACLs obey."""

from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.execute("""
        ALTER TABLE source_documents ADD skipped text;
        ALTER TABLE document_sources ADD permissions text NOT NULL DEFAULT '';
    """)
