"""FINRA short sale volume."""

from alembic import op

from rara_assets.database.record_tables import create_record_table

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    fields = """
        trade_date date NOT NULL,
        symbol text COLLATE "C" NOT NULL,
        facility text COLLATE "C" NOT NULL,
        short_volume numeric(20,6) NOT NULL,
        short_exempt_volume numeric(20,6),
        total_volume numeric(20,6) NOT NULL,
        short_volume_ratio float8,
        market text
    """
    op.execute(create_record_table("short_sale_volume_daily", fields, ["trade_date", "symbol", "facility"]))
