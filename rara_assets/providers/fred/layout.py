"""Lays a series out in raw. Its observations are the main object, and the other replies are its parts."""

from datetime import date

import msgspec

from rara_assets.contracts.paths import escape
from rara_assets.contracts.sidecar import Sidecar

SERIES_TYPE = "fred_series"
INFORMATION_TYPE = "fred_series_info"
PART_TYPE = "fred_series_part"

# FRED's own spellings of "since always" and "until further notice".
FIRST_DAY = date(1776, 7, 4)
LAST_DAY = date(9999, 12, 31)


class Window(msgspec.Struct, frozen=True):
    """A range of real time, both ends included, and the pages that hold its spans."""

    first: date
    last: date
    vintages: int
    pages: list[str]


class Layout(msgspec.Struct, frozen=True, kw_only=True):
    """The parser hint of a series' observations."""

    last_updated: str
    observation_start: date  # date.min for all history
    later_pages: list[str]
    windows: list[Window]  # in order, and together all of real time; none if there are no vintages

    @classmethod
    def of(cls, sidecar: Sidecar) -> "Layout":
        return msgspec.convert(sidecar.parser_hint, cls)


def series_stem(series_id: str) -> str:
    return f"series/{escape(series_id)}"


def series_key(series_id: str) -> str:
    return page_key(series_stem(series_id), 0)


def information_key(series_id: str) -> str:
    return f"series_info/{escape(series_id)}.json"


def vintage_dates_stem(series_id: str) -> str:
    return f"vintage_dates/{escape(series_id)}"


def window_stem(series_id: str, first: date, last: date) -> str:
    return f"vintages/{escape(series_id)}/{first}_{last}"


def page_key(stem: str, offset: int) -> str:
    return f"{stem}.offset-{offset}.json" if offset else f"{stem}.json"
