"""FRED's settings and tables."""

from datetime import date, time
from typing import Annotated
from zoneinfo import ZoneInfo

import msgspec

from rara_assets.contracts.settings import ProviderSettings
from rara_assets.contracts.tables import Column, Kind, Table
from rara_assets.providers.publication import Publication
from rara_assets.providers.spec import ProviderSpec


class FredSettings(ProviderSettings, frozen=True, kw_only=True):
    series: str | tuple[str, ...] = ()
    vintages_per_request: Annotated[int, msgspec.Meta(ge=2, le=2000)] = 500
    # FRED's gateway gives up after about a minute, and its 504 is the sign to ask for less.
    timeout_seconds: Annotated[float, msgspec.Meta(gt=0, le=3600)] = 90


_SERIES_ID = Column("series_id", Kind.TEXT, "FRED's id, in upper case.")
_OBSERVATION_DATE = Column("observation_date", Kind.DATE, "The day or period that was measured.")
_VALUE = Column("value", Kind.NUMBER, 'Exact; null where FRED has ".".', nullable=True)
_FREQUENCY = Column("frequency", Kind.TEXT, "In FRED's words, such as Weekly, Ending Friday.")
_UNITS = Column("units", Kind.TEXT, "Of the current values, such as Percent.")

SERIES = Table(
    name="macro_series",
    description="What each FRED series measures.",
    fields=(
        _SERIES_ID,
        Column("title", Kind.TEXT, "The series' name."),
        _FREQUENCY,
        _UNITS,
        Column("seasonal_adjustment", Kind.TEXT, "In FRED's words.", nullable=True),
        Column("notes", Kind.TEXT, "The publisher's notes, with any terms of use.", nullable=True),
    ),
    key=("series_id",),
    partition_by=("series_id",),
)

OBSERVATIONS = Table(
    name="macro_series_observations",
    description="The current values of each FRED series, with all revisions applied.",
    fields=(_SERIES_ID, _OBSERVATION_DATE, _VALUE, _FREQUENCY, _UNITS),
    key=("series_id", "observation_date"),
    partition_by=("series_id",),
    parquet_dataset="fred",
)

VINTAGES = Table(
    name="macro_series_vintages",
    description="Every value that an observation has had, with the days on which it held.",
    fields=(
        _SERIES_ID,
        _OBSERVATION_DATE,
        Column("realtime_start", Kind.DATE, "The first day on which this was the value."),
        Column("realtime_end", Kind.DATE, "The last such day; 9999-12-31 while it holds.", hindsight=True),
        _VALUE,
    ),
    key=("series_id", "observation_date", "realtime_start"),
    partition_by=("series_id",),
)

SPEC = ProviderSpec(
    name="fred",
    title="FRED series",
    job_stem="fred_series",
    implementation="rara_assets.providers.fred.provider:Fred",
    settings_type=FredSettings,
    settings_example="""\
# [fred]                      # economic series and their revisions; needs FRED_API_KEY in .env
# series = ["DGS10", "GDP"]   # or the path of a text or CSV file
# start = 2000-01-01          # the first observation date; default: all history
""",
    tables=(SERIES, OBSERVATIONS, VINTAGES),
    parser_version=2,
    first_date=date(1900, 1, 1),
    trading_days_only=False,
    publication=Publication(at=time(16, 30), zone=ZoneInfo("America/Chicago"), poll_seconds=300),
)
