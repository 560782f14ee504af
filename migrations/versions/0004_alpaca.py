"""Alpaca's corporate actions. Its bars are in Parquet only."""

from alembic import op

from rara_assets.database.record_tables import create_record_table

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    fields = """
        process_year bigint NOT NULL,
        symbol text COLLATE "C" NOT NULL,
        action_type text COLLATE "C" NOT NULL,
        action_id text COLLATE "C" NOT NULL,
        ex_date date NOT NULL,
        process_date date NOT NULL,
        record_date date,
        payable_date date,
        old_rate numeric,
        new_rate numeric,
        rate numeric,
        is_special boolean,
        new_symbol text COLLATE "C"
    """
    key = ["process_year", "symbol", "action_type", "action_id"]
    op.execute(create_record_table("corporate_actions", fields, key))
    op.execute("CREATE INDEX ON corporate_actions (symbol, ex_date)")
