"""A bar's length, spelled one way: 1D, 1Min to 59Min, or 1Hour to 23Hour."""

import re

DAILY = "1D"
_UNITS = {"Min": (1, 59), "Hour": (60, 23), "D": (24 * 60, 1)}  # its minutes, and the most of it in a bar
_SPELLINGS = {"Min": "min|minute|t", "Hour": "hour|hr|h", "D": "day|d"}


def timeframe_named(spelling: str) -> str:
    """Raises ValueError."""
    for unit, words in _SPELLINGS.items():
        found = re.fullmatch(rf"([1-9][0-9]?) ?(?:{words})s?", spelling.strip(), re.IGNORECASE)
        if found and int(found[1]) <= _UNITS[unit][1]:
            return f"{found[1]}{unit}"
    note = " (to Alpaca, M is a month)" if spelling.strip().upper().endswith("M") else ""
    raise ValueError(f"{spelling!r} is no timeframe that RARA stores{note}. Use 1D, 1-59Min or 1-23Hour")


def minutes(timeframe: str) -> int:
    unit = timeframe.lstrip("0123456789")
    return int(timeframe.removesuffix(unit)) * _UNITS[unit][0]
