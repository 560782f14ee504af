"""Reads FRED series as they stand, or by the vintage that was public at a time."""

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

# By the first word of FRED's frequency, in days: the period, how long after its end a value can come out,
# and how much later than its predecessor's pace the next one may be.
_SERIES_DAYS = {
    "Daily": (1, 35, 14),
    "Weekly": (7, 35, 21),
    "Biweekly": (14, 35, 21),
    "Monthly": (31, 120, 45),
    "Quarterly": (92, 200, 60),
    "Semiannual": (184, 365, 90),
    "Annual": (366, 730, 180),
    "5": (1827, 1095, 365),
}


def _spelled(ids: Names) -> list[str]:
    return list(dict.fromkeys(name.upper() for name in listed(ids)))


def held_series(reading: Reading, ids: Names) -> list[str]:
    """Return the ids in FRED's spelling. Those that the home lacks are reported, and stay in the list."""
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


def series_expiry() -> pl.Expr:
    """Compute the day after which an observation is stale, because its successor is overdue."""
    word = pl.col("frequency").str.extract(r"^(\w+)")
    period, longest_lag, grace = (
        pl.duration(days=word.replace_strict(list(_SERIES_DAYS), days, default=annual))
        for *days, annual in zip(*_SERIES_DAYS.values(), _SERIES_DAYS["Annual"], strict=True)
    )
    observed = pl.col("observation_date")
    # A first vintage or a first fetch can be years after the release.
    first_known = pl.col("available_at").min().over("series_id", "observation_date").dt.date()
    return first_known.clip(observed, observed + period + longest_lag) + period + grace


def describe_series(reading: Reading, ids: Names) -> list[Row]:
    """Return each series' information, with its last update and the file of its current values."""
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
