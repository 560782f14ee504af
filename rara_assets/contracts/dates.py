"""Dates as people spell them."""

import re
from datetime import date, datetime

import dateutil.parser


def parse_date(spelling: str) -> date:
    """Any spelling that has just one reading. Raises ValueError for the rest."""
    text = spelling.strip()[:40]
    # Two unlike defaults expose a part that is missing, and both orders one that could be day or month.
    trials = [(datetime(2000, 1, 1), False), (datetime(2004, 3, 2), not re.match(r"\d{4}", text))]  # noqa: DTZ001
    try:
        readings = {
            dateutil.parser.parse(text, default=default, dayfirst=dayfirst, ignoretz=True).date()
            for default, dayfirst in trials
        }
    except (ValueError, OverflowError):
        raise ValueError(f"{text!r} is not a date. Write it as 2026-01-31.") from None
    is_year_first = re.fullmatch(r"(\d{4})\D?(\d\d?)\D?(\d\d?)", text)
    swapped = is_year_first and int(is_year_first[2]) > 12
    if len(readings) > 1 or swapped or re.fullmatch(r"\d{1,7}|\d\d?\D\d\d?\D\d\d", text):
        raise ValueError(
            f"The date {text!r} is incomplete or can be read in two ways. Write it as 2026-01-31."
        )
    return readings.pop()
