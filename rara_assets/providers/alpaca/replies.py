"""Decides what Alpaca's statuses mean, and follows its pages."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import TypeVar

import msgspec

from rara_assets.contracts import clock
from rara_assets.contracts.errors import BadObjectError, RefusedError, TerminalError, ThrottledError
from rara_assets.providers.port import Probe
from rara_assets.raw.drafts import Payload
from rara_assets.transport.endpoint import judge_status

KEY_ID, SECRET_KEY = "APCA_API_KEY_ID", "APCA_API_SECRET_KEY"
UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_LIMIT_SECONDS = 60  # Alpaca counts requests by the minute
_MOST_PAGES = 5000

ReplyT = TypeVar("ReplyT")


class InvalidSymbolError(TerminalError):
    def __init__(self, symbol: str) -> None:
        super().__init__(f"Alpaca calls {symbol!r} an invalid symbol. Correct [alpaca] symbols.")
        self.symbol = symbol


class TooRecentError(TerminalError):
    """The plan allows no SIP data of the last 15 minutes."""

    def __init__(self, message: str, provider_time: datetime | None) -> None:
        super().__init__(f"Alpaca says: {message}. Check this machine's clock, and sync again later.")
        self.provider_time = provider_time


class _Complaint(msgspec.Struct):
    message: str


class Paged(msgspec.Struct):
    next_page_token: str | None


PagedT = TypeVar("PagedT", bound=Paged)


def judge(reply: Payload) -> None:
    status = reply.http_status
    if status == 429:
        reset = reply.headers.get("x-ratelimit-reset", "")
        seconds = float(reset) - clock.now().timestamp() if reset.isdecimal() else _LIMIT_SECONDS
        raise ThrottledError(
            "Alpaca asks for a pause (HTTP 429). If this repeats, lower requests_per_second, or stop other "
            "programs that use the same keys.",
            min(max(seconds, 1), _LIMIT_SECONDS),  # the two clocks may disagree
        )
    if status not in (400, 401, 403, 422):
        return judge_status(reply)
    complaint = _if_readable(reply.content.read(1000), _Complaint)
    message = complaint.message.rstrip(".") if complaint else "it gives no reason"
    if "recent SIP data" in message:
        raise TooRecentError(message, reply.provider_time)
    if "subscription" in message:
        raise RefusedError(f"Alpaca says: {message}. Choose another [alpaca] feed, or another plan.")
    if status in (401, 403):
        raise RefusedError(
            f"Alpaca refuses the keys (HTTP {status}). Check {KEY_ID} and {SECRET_KEY} in the environment "
            "or the home's .env."
        )
    if invalid := re.search(r"invalid symbol: *(\S+)", message):
        raise InvalidSymbolError(invalid[1])
    raise TerminalError(f"Alpaca refuses the request (HTTP {status}): {message}. Check [alpaca]'s settings.")


def decode(content: bytes, kind: type[ReplyT]) -> ReplyT:
    try:
        return msgspec.json.decode(content, type=kind)
    except UNREADABLE as error:
        raise BadObjectError(f"It is not a reply of Alpaca's: {error}. Sync again to replace it.") from None


def _if_readable(content: bytes, kind: type[ReplyT]) -> ReplyT | None:
    try:
        return decode(content, kind)
    except BadObjectError:
        return None


def pages(
    probe: Probe, path: str, query: Mapping[str, str], kind: type[PagedT]
) -> Iterator[tuple[Payload, PagedT | None]]:
    """Fetch each page, with its content if that is readable, until the token is null or unreadable."""
    tokens: list[str] = []
    while True:
        page = probe.get(path, {**query, "page_token": tokens[-1]} if tokens else query)
        content = page.content.read()
        reply = _if_readable(content, kind)
        yield page, reply
        paged = reply or _if_readable(content, Paged)
        if not (token := paged and paged.next_page_token):
            return
        if token in tokens or len(tokens) == _MOST_PAGES:
            raise TerminalError("Alpaca's pages never end. Check base_url, and sync again later.")
        tokens.append(token)
