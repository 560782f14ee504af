"""Has the next run load again the partitions whose rows were lost to a second spelling of their name."""

from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.execute("""
        UPDATE raw_objects SET state = 'saved'
        WHERE state = 'loaded' AND (source, sequence) IN (
            SELECT source, unnest(inputs) FROM table_partitions
            WHERE rows = 0 AND source NOT IN ('alpaca', 'finra', 'fred', 'sec'))
    """)
