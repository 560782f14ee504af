"""Reads back the lists that earlier runs stored."""

from collections.abc import Callable
from typing import TypeVar

from rara_assets.catalog.raw_objects import RawObject
from rara_assets.contracts.errors import BadObjectError, ContractError
from rara_assets.providers.port import Holdings

T = TypeVar("T")


def current(holdings: Holdings, key: str) -> RawObject | None:
    return holdings.current([key]).get(key)


def read_stored(holdings: Holdings, raw: RawObject | None, read: Callable[[bytes], T]) -> T | None:
    """None also for a copy that is damaged or unreadable, so that it is fetched again."""
    try:
        return read(holdings.open(raw).read()) if raw else None
    except (BadObjectError, ContractError):
        return None
