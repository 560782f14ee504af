"""A FRED series as it stands."""

from rara_assets.catalog.database import Row, rows, value
from rara_assets.contracts import paths
from rara_assets.contracts.errors import TerminalError, suggest
from rara_assets.contracts.tables import names
from rara_assets.contracts.text import printable
from rara_assets.home import Home
from rara_assets.providers.fred.layout import series_key
from rara_assets.providers.fred.spec import OBSERVATIONS

_MOST_OFFERED = 20


def current_series(home: Home, typed_id: str) -> Row:
    """Its information, its latest observation that has a value, its Parquet file and all its rows."""
    series_id = printable(typed_id.strip().upper())
    with home.database.connect() as connection, connection.transaction():
        connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        found = rows(
            connection,
            "SELECT series_id, title, frequency, units, seasonal_adjustment FROM macro_series "
            "WHERE series_id = %s",
            [series_id],
        )
        if not found:
            held = [name for (name,) in connection.execute("SELECT series_id FROM macro_series")]
            offer = suggest(series_id, held)
            offer = f"{offer} " if offer.endswith("?") or 0 < len(held) <= _MOST_OFFERED else ""
            raise TerminalError(
                f"This home has no series {series_id!r}. {offer}"
                "To load it, add it to series under [fred] in rara.toml and run `rara sync fred`."
            )
        observations = rows(
            connection,
            f"SELECT {', '.join(names(OBSERVATIONS.columns))} FROM macro_series_observations "
            "WHERE series_id = %s ORDER BY observation_date",
            [series_id],
        )
        last_updated = value(
            connection,
            """SELECT sidecar -> 'parser_hint' ->> 'last_updated' FROM raw_objects
               WHERE source = 'fred' AND object_key = %s AND state = 'loaded'
               ORDER BY version DESC LIMIT 1""",
            [series_key(series_id)],
        )
    file = paths.parquet(str(OBSERVATIONS.parquet_dataset), OBSERVATIONS.partition_by, [series_id])
    return {
        **found[0],
        "last_updated": last_updated,
        "latest": next((row for row in reversed(observations) if row["value"] is not None), None),
        "file": file if observations else None,
        "rows": observations,
    }
