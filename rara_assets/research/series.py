"""FRED series: as they stand, or by the vintage that was public at a time."""

import polars as pl

from rara_assets.contracts import paths
from rara_assets.contracts.errors import suggest
from rara_assets.database.connections import Row, rows
from rara_assets.providers.fred.layout import series_key
from rara_assets.providers.fred.spec import OBSERVATIONS
from rara_assets.raw import raw_objects
from rara_assets.research.securities import Names, listed
from rara_assets.tables.clocks import Days
from rara_assets.tables.reading import AS_OF, SPANS, Reading, some_of


def _spelled(ids: Names) -> list[str]:
    return list(dict.fromkeys(name.upper() for name in listed(ids)))


def held_series(reading: Reading, ids: Names) -> list[str]:
    """The ids in FRED's spelling. Those that the home lacks are reported, and stay in the list."""
    reading.check_settled("fred")
    wanted = _spelled(ids)
    query = f"SELECT series_id FROM macro_series_spans{SPANS}"
    held = {name for (name,) in reading.connection.execute(query, vars(reading.clocks))}
    if lacking := [name for name in wanted if name not in held]:
        offer = suggest(lacking[0], held)
        reading.report(
            lacking,
            f"This home has no series {{}}{reading.limits}. {offer + ' ' if offer.endswith('?') else ''}"
            "To load one, add it to series under [fred] in rara.toml and run `rara sync fred`.",
        )
    return wanted


def read_series(reading: Reading, ids: Names, days: Days) -> pl.DataFrame:
    wanted = held_series(reading, ids)
    function = "series_as_of" if reading.clocks.as_of else "macro_series_observations_as_of"
    found = reading.select(
        OBSERVATIONS.columns,
        f"""{function}{AS_OF}
            WHERE series_id = ANY(%(ids)s) AND observation_date BETWEEN %(first)s AND %(last)s""",
        ids=wanted,
        **vars(days),
    )
    absent = sorted(set(wanted) - set(found["series_id"].unique()) - set(reading.unmatched))
    if absent and reading.clocks.as_of:
        reading.warn(
            f"No value of {some_of(absent)}{days} is known to have been public by then. A series is unknown "
            "before FRED's first vintage of it, or without vintages, before this home fetched it."
        )
    return found.sort("series_id", "observation_date")


def describe_series(reading: Reading, ids: Names) -> list[Row]:
    """What each is, with FRED's time of its last update and the file of its current values."""
    wanted = _spelled(ids)
    found = rows(
        reading.connection,
        """SELECT series_id, title, frequency, units, seasonal_adjustment
           FROM unnest(%s::text[]) WITH ORDINALITY asked (series_id, place)
           JOIN macro_series USING (series_id) ORDER BY place""",
        [wanted],
    )
    updated = raw_objects.loaded_hints(reading.connection, "fred", [*map(series_key, wanted)], "last_updated")
    for each in found:
        each["last_updated"] = updated.get(series_key(each["series_id"]))
        each["file"] = paths.parquet(
            str(OBSERVATIONS.parquet_dataset), OBSERVATIONS.partition_by, [each["series_id"]]
        )
    return found
