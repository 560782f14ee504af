"""Describes a provider's server, and decides what its replies mean."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz

from rara_assets.contracts import clock
from rara_assets.contracts.errors import RetriableError, TerminalError, ThrottledError
from rara_assets.raw.drafts import Payload

Judge = Callable[[Payload], None]
"""Raise unless the caller should see this reply. A RetriableError has the request sent again."""

_USUAL_PAUSE_SECONDS = 60
_LONGEST_PAUSE_SECONDS = 3600


def retry_after(reply: Payload, otherwise: float) -> float:
    """Read the Retry-After header, which may hold seconds or a date."""
    stated = reply.headers.get("retry-after", "")
    now = reply.provider_time or clock.now()
    try:
        until = parsedate_tz(stated)
        seconds = max(mktime_tz(until) - now.timestamp(), 1) if until else int(stated)
    except (ValueError, OverflowError):
        return otherwise
    return min(seconds, _LONGEST_PAUSE_SECONDS) if seconds >= 0 else otherwise


def is_absent(reply: Payload) -> bool:
    """Return whether the server lacks the file. One that serves from S3 says so with 403, not 404."""
    is_denied = reply.http_status == 403 and b"<Code>AccessDenied</Code>" in reply.content.read(1024)
    return is_denied or reply.http_status == 404


def judge_status(reply: Payload) -> None:
    status = reply.http_status or 0
    if status == 429:
        raise ThrottledError(
            "The provider asks for a pause (HTTP 429). If this repeats, lower requests_per_second.",
            retry_after(reply, _USUAL_PAUSE_SECONDS),
        )
    if status == 503 and (seconds := retry_after(reply, 0)):
        raise ThrottledError(f"{reply.url} answered HTTP 503, and asks for a pause.", seconds)
    if status >= 500 or status == 408:
        raise RetriableError(f"{reply.url} answered HTTP {status}.")
    if 300 <= status < 400:
        raise TerminalError(f"{reply.url} redirects elsewhere, and RARA follows no redirect. Check base_url.")
    if status != 200:
        raise TerminalError(f"{reply.url} answered HTTP {status}. Check base_url and the source's settings.")


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    host: str  # scheme and host; the base_url setting replaces it
    requests_per_second: float  # the default of that setting
    judge: Judge = judge_status
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    secret_query: Mapping[str, str] = field(default_factory=dict, repr=False)  # sent, never recorded
    largest_reply_bytes: int = 256 << 20  # after decompression
