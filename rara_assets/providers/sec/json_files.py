"""What EDGAR's JSON files have in common."""

import re
from collections.abc import Collection, Iterable
from typing import Any, TypeVar

import msgspec

from rara_assets.contracts.errors import BadObjectError

AGAIN = "Download it again from EDGAR."

_T = TypeVar("_T")


def decode_json(decoder: msgspec.json.Decoder[_T], body: bytes, what: str) -> _T:
    try:
        return decoder.decode(body.removeprefix(b"\xef\xbb\xbf"))
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BadObjectError(f"The {what} cannot be read: {error}. {AGAIN}") from None


def objects(value: object) -> list[dict[str, Any]]:
    """The values of a JSON object that are objects themselves."""
    return [each for each in value.values() if isinstance(each, dict)] if isinstance(value, dict) else []


def unknown_fields(records: Iterable[object], known: Collection[str]) -> set[str]:
    return {name for each in records if isinstance(each, dict) for name in each}.difference(known)


def padded_cik(cik: int | str) -> str:
    if not re.fullmatch(r"[0-9]{1,10}", str(cik)):
        raise BadObjectError(f"The file's CIK is {str(cik)[:40]!r}, not a number of up to 10 digits. {AGAIN}")
    return str(cik).zfill(10)
