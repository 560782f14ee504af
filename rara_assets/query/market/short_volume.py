"""FINRA's short volume, under the symbols of each trade date."""

from datetime import date

import polars as pl

from rara_assets.providers.finra.spec import CONSOLIDATED, FACILITIES, SHORT_VOLUME
from rara_assets.query.market.clocks import Days
from rara_assets.query.market.companies import tickers_of
from rara_assets.query.market.reading import AS_OF, Reading
from rara_assets.query.market.spellings import Names, chosen, listed, spellings

# The index begins with the date. Given the dates as a list, it is probed for a few symbols, not scanned.
_HELD_DAYS = """SELECT partition[1]::date FROM table_partitions
                WHERE table_name = 'short_sale_volume_daily' AND logical_date BETWEEN %s AND %s"""
_LATEST_SYMBOLS = """SELECT symbol FROM short_sale_volume_daily
                     WHERE trade_date = (SELECT max(trade_date) FROM short_sale_volume_daily)"""


def held_days(reading: Reading, days: Days) -> list[date]:
    return [day for (day,) in reading.connection.execute(_HELD_DAYS, [days.first, days.last])]


def read_short_volume(
    reading: Reading, names: Names | None, days: Days, facility: str = CONSOLIDATED
) -> pl.DataFrame:
    facility = chosen(facility, FACILITIES, "facility")
    reading.check_settled("finra")
    symbols = {
        name: {symbol for ticker in tickers for symbol in spellings(ticker).finra}
        for name, tickers in tickers_of(reading, [] if names is None else listed(names)).items()
    }
    rows = reading.select(
        SHORT_VOLUME.columns,
        f"""short_sale_volume_daily_as_of{AS_OF} WHERE trade_date = ANY(%(days)s) AND facility = %(facility)s
            AND (%(all)s OR symbol = ANY(%(symbols)s))""",
        days=held_days(reading, days),
        facility=facility,
        all=names is None,
        symbols=list(set().union(*symbols.values())),
    )
    found = set(rows["symbol"].unique())
    reading.report(
        [name for name, each in symbols.items() if found.isdisjoint(each)],
        f"This home has no {facility} short volume of {{}}{days}{reading.limits}. FINRA uses the ticker of "
        "each day; `rara status` shows the days that are held.",
        lambda: (symbol for (symbol,) in reading.connection.execute(_LATEST_SYMBOLS)),
    )
    return rows.sort("trade_date", "symbol")
