"""FRED series, their current observations and their vintages."""

from alembic import op

from rara_assets.database.record_tables import create_record_table

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    series = """
        series_id text COLLATE "C" NOT NULL,
        title text NOT NULL,
        frequency text NOT NULL,
        units text NOT NULL,
        seasonal_adjustment text,
        notes text
    """
    observations = """
        series_id text COLLATE "C" NOT NULL,
        observation_date date NOT NULL,
        value numeric,
        frequency text NOT NULL,
        units text NOT NULL
    """
    vintages = """
        series_id text COLLATE "C" NOT NULL,
        observation_date date NOT NULL,
        realtime_start date NOT NULL,
        realtime_end date NOT NULL,
        value numeric
    """
    key = ["series_id", "observation_date"]
    op.execute(create_record_table("macro_series", series, ["series_id"]))
    op.execute(create_record_table("macro_series_observations", observations, key))
    op.execute(create_record_table("macro_series_vintages", vintages, [*key, "realtime_start"]))
