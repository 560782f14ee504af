"""Give a FRED vintage the units that its value was fetched with, since a series can change its units."""

from alembic import op

revision = "0019"
down_revision = "0018"

_LINEAGE = "v.source, v.run_id, v.raw_path, v.raw_sha256, v.ingested_at"
_SAME_VALUE = """(other.series_id, other.observation_date) = (v.series_id, v.observation_date)
                 AND other.value IS NOT DISTINCT FROM v.value"""


def upgrade() -> None:
    op.execute(f"""
        CREATE OR REPLACE FUNCTION series_spans(ingested_by timestamptz DEFAULT NULL)
        RETURNS SETOF series_span LANGUAGE sql STABLE PARALLEL SAFE AS $$
            SELECT v.series_id, observation_date, value, frequency,
                (SELECT units FROM macro_series_observations_spans(ingested_by) other WHERE {_SAME_VALUE}
                 ORDER BY other.ingested_at LIMIT 1),
                realtime_start, v.available_at, {_LINEAGE},
                least(available_until,
                    CASE WHEN realtime_end < '9999-12-31' THEN end_of_day(realtime_end + 1) END)
            FROM macro_series_vintages_spans(ingested_by) v
            LEFT JOIN macro_series_as_of(NULL, ingested_by) s USING (series_id)
            UNION ALL
            SELECT series_id, observation_date, value, frequency, units, NULL::date, available_at,
                {_LINEAGE}, available_until
            FROM macro_series_observations_spans(ingested_by) v
            WHERE NOT EXISTS (
                SELECT FROM macro_series_vintages_spans(ingested_by) other WHERE {_SAME_VALUE}
                OFFSET 0  -- an index probe, whatever the statistics say
            )
        $$;
    """)
