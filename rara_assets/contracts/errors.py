"""Defines every expected failure. A message names the cause and the next step.

RaraError
├── UsageError            wrong arguments or settings; nothing ran
│   └── StalePositionError  a change feed cannot go on from this position
├── RetriableError        trying again later can help
│   ├── ThrottledError    the provider asked for a pause
│   └── UnavailableError  the database or the whole provider cannot be used now
└── TerminalError         someone has to act first
    ├── RefusedError      the provider refuses every request (keys, User-Agent)
    ├── BadObjectError    bytes that cannot be read; they go to quarantine
    └── ContractError     stored data breaks the storage contract
"""

from collections.abc import Iterable
from difflib import get_close_matches


class RaraError(Exception):
    pass


class UsageError(RaraError):
    pass


class StalePositionError(UsageError):
    """The index must be emptied, and filled again from position 0."""


class RetriableError(RaraError):
    pass


class ThrottledError(RetriableError):
    def __init__(self, message: str, pause_seconds: float) -> None:
        super().__init__(message)
        self.pause_seconds = pause_seconds


class UnavailableError(RetriableError):
    pass


class TerminalError(RaraError):
    pass


class RefusedError(TerminalError):
    pass


class BadObjectError(TerminalError):
    pass


class ContractError(TerminalError):
    pass


class RaraWarning(UserWarning):
    """No failure: something that the reader of a result should know."""


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """Return a sentence with the nearest names, or nothing. It suits sets too large to list."""
    names = set(known)
    if typed in names:
        return ""
    # Short names tie often, and most slips keep the length: a wrong letter, or two swapped.
    near = get_close_matches(typed, names, n=50)
    near.sort(key=lambda name: (len(name) != len(typed), set(name) != set(typed)))
    return f" Did you mean {' or '.join(map(repr, near[:3]))}?" if near else ""


def suggest(typed: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the nearest known name, or else all of them."""
    names = {name.lower(): name for name in known}
    if nearest := get_close_matches(typed.lower(), names, n=1):
        return f"Did you mean {names[nearest[0]]!r}?"
    return f"Choose from: {', '.join(sorted(names.values()))}." if names else "There are none yet."
