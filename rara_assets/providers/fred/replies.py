"""Decodes FRED's replies, and decides what its errors mean."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated, Any, TypeVar

import msgspec

from rara_assets.contracts.errors import BadObjectError, RefusedError, RetriableError, TerminalError
from rara_assets.contracts.secrets import mask
from rara_assets.raw.drafts import Payload
from rara_assets.transport.endpoint import judge_status

KEY_ADVICE = "A key is free at https://fredaccount.stlouisfed.org/apikeys."
_DOCUMENTED_FIELDS = {
    *("realtime_start", "realtime_end", "observation_start", "observation_end", "units", "output_type"),
    *("file_type", "order_by", "sort_order", "count", "offset", "limit", "observations", "date", "value"),
    *("vintage_dates", "seriess", "id", "title", "frequency", "frequency_short", "units_short", "notes"),
    *("seasonal_adjustment", "seasonal_adjustment_short", "last_updated", "popularity", "group_popularity"),
}

T = TypeVar("T")


class Information(msgspec.Struct):
    title: str
    frequency: str
    units: str
    last_updated: str  # only ever compared for equality
    seasonal_adjustment: str | None = None
    notes: str | None = None
    observation_end: str | None = None


class _InformationReply(msgspec.Struct):
    seriess: Annotated[list[Information], msgspec.Meta(min_length=1, max_length=1)]


class Page(msgspec.Struct):
    count: int  # of all pages together
    offset: int

    @property
    def items(self) -> Sequence[object]:
        raise NotImplementedError


class Observation(msgspec.Struct, gc=False):
    """Each field is text. They take anything, so that one odd row does not cost the page."""

    realtime_start: Any = None
    realtime_end: Any = None
    date: Any = None
    value: Any = None


class ObservationPage(Page):
    realtime_start: date
    realtime_end: date
    observations: list[Observation | None]

    @property
    def items(self) -> Sequence[object]:
        return self.observations


class VintageDatePage(Page):
    vintage_dates: list[date]

    @property
    def items(self) -> Sequence[object]:
        return self.vintage_dates


def decode(content: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(content, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BadObjectError(f"It is not the reply that FRED gives: {error}. Sync again.") from None


def unknown_fields(content: bytes) -> set[str]:
    """Return the names in a reply and its rows that FRED's documentation does not have."""
    reply = decode(content, dict[str, Any])
    rows = [row for each in reply.values() if isinstance(each, list) for row in each if isinstance(row, dict)]
    return {name for each in (reply, *rows) for name in each} - _DOCUMENTED_FIELDS


def information(content: bytes) -> Information:
    return decode(content, _InformationReply).seriess[0]


class NoVintagesError(TerminalError):
    pass


class WindowTooLargeError(TerminalError):
    pass


class _ErrorReply(msgspec.Struct):
    error_message: str


def judge(reply: Payload) -> None:
    """Judge a reply by its message, as FRED answers 400 to most faults and 404 for a withdrawn series."""
    if reply.http_status == 423:
        raise RetriableError(f"{reply.url} is locked for now (HTTP 423).")
    if reply.http_status == 403:
        raise RefusedError(
            "FRED blocks this address (HTTP 403). Wait an hour, and lower requests_per_second."
        )
    if reply.http_status not in (400, 404):
        return judge_status(reply)
    try:
        said = decode(reply.content.read(1 << 16), _ErrorReply).error_message
    except BadObjectError:
        return judge_status(reply)
    said = " ".join(mask(said).removeprefix("Bad Request.").split())[:300]
    if "api_key" in said:
        raise RefusedError(f"FRED refuses the key. Correct FRED_API_KEY. {KEY_ADVICE}")
    if "does not exist in ALFRED" in said or "No vintage dates exist" in said:
        raise NoVintagesError(f"FRED has no vintages for {reply.url}.")
    if "series does not exist" in said or "series_id" in said:
        raise TerminalError(
            "FRED has no such series. Look its id up at https://fred.stlouisfed.org, "
            "and correct or remove it in the series setting."
        )
    if "maximum number of vintage dates" in said:
        raise WindowTooLargeError(f"FRED refuses the window: {said} Lower vintages_per_request.")
    raise TerminalError(f"FRED refuses {reply.url}: {said} Check the [fred] settings.")


def judge_optional_archive(reply: Payload) -> None:
    """Judge a reply for vintage dates where none are known yet. A mirror may have no archive."""
    if reply.http_status == 404:
        raise NoVintagesError(f"{reply.url} is not there.")
    judge(reply)


def judge_divisible(reply: Payload) -> None:
    """Judge a reply for a window that can be halved, which helps more than a retry after a time-out."""
    if reply.http_status == 504:
        raise WindowTooLargeError(f"{reply.url} timed out.")
    judge(reply)
