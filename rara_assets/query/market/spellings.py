"""Names as people give them, and one security's ticker in each provider's spelling."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from rara_assets.contracts.errors import UsageError, suggest
from rara_assets.contracts.text import printable

Names = str | int | Iterable[str | int]

_FINRA_MARKED = re.compile(r"([A-Z]+)(p[A-Z]?|rw?|w)")
_SEPARATOR = re.compile(r"[./ -]+")
# Each kind's suffixes at Alpaca, FINRA and the SEC, where {} is its series.
_SUFFIXES = {
    "class": ([".{}"], ["/{}"], ["-{}"]),
    "preferred": ([".PR{}"], ["p{}"], ["-P{}"]),
    "warrant": ([".WS.{}", ".WS{}"], ["/WS/{}"], ["-WT{}"]),
    "unit": ([".U"], ["/U"], ["-UN"]),
    "right": ([".RT"], ["r"], ["-RI", "-RT"]),
    "when_issued": ([".WI"], ["w"], ["-WI"]),
    "right_when_issued": ([".RT.WI", ".RTWI"], ["rw"], ["-RW"]),
}
_FINRA_MARKS = {"p": "preferred", "r": "right", "w": "when_issued", "rw": "right_when_issued"}
_KINDS = {
    "preferred": re.compile(r"PR?([A-Z]?)"),
    "warrant": re.compile(r"W[ST]([A-Z]?)"),
    "unit": re.compile(r"UN?()"),
    "right": re.compile(r"R[IT]()"),
    "when_issued": re.compile(r"WI()"),
    "right_when_issued": re.compile(r"(?:RTWI|RW)()"),
}


class Spellings(NamedTuple):
    alpaca: list[str]
    finra: list[str]
    sec: list[str]


def spellings(ticker: str) -> Spellings:
    """Letter case counts only where it is FINRA's mark: TpC is a preferred share of T, and tpc is TPC."""
    root, kind, series = _parts(ticker)
    if kind is None:
        return Spellings([root], [root], [root])
    return Spellings(
        *([root + suffix.format(series).rstrip("./") for suffix in each] for each in _SUFFIXES[kind])
    )


def _parts(ticker: str) -> tuple[str, str | None, str]:
    if marked := _FINRA_MARKED.fullmatch(ticker):
        series = marked[2].lstrip("prw")
        return marked[1], _FINRA_MARKS[marked[2].removesuffix(series)], series
    root, *rest = _SEPARATOR.split(ticker.upper())
    if not (root and (suffix := "".join(rest))):
        return ticker.upper(), None, ""
    if ticker.upper().endswith("-PR"):  # the SEC's series R, and not Alpaca's bare mark
        return root, "preferred", "R"
    for kind, pattern in _KINDS.items():
        if found := pattern.fullmatch(suffix):
            return root, kind, found[1]
    return root, "class", suffix


def listed(names: Names) -> list[str]:
    """One or many, trimmed and without repeats. Text with commas is several."""
    given = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    if any(each is None or each != each for each in given):
        raise UsageError("One of the names is missing (None or NaN). Remove it; NA may be a real ticker.")
    parts = (part.strip() for each in given for part in str(each).split(","))
    return list(dict.fromkeys(printable(part) for part in parts if part))


def chosen(typed: str, choices: Iterable[str], what: str) -> str:
    known = {choice.lower(): choice for choice in choices}
    if (found := known.get(str(typed).strip().lower().replace("-", "_"))) is None:
        raise UsageError(f"{what} cannot be {typed!r}. {suggest(str(typed), known.values())}")
    return found
