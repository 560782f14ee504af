"""How to talk to one provider."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from rara_assets.contracts.errors import RetriableError, TerminalError, ThrottledError
from rara_assets.storage.drafts import Payload

Judge = Callable[[Payload], None]
"""Returns if the caller should see this reply. A RetriableError has the request sent again."""

_USUAL_PAUSE_SECONDS = 60
_LONGEST_PAUSE_SECONDS = 3600


def retry_after(reply: Payload, otherwise: float) -> float:
    seconds = reply.headers.get("retry-after", "")
    return min(float(seconds), _LONGEST_PAUSE_SECONDS) if seconds.isdecimal() else otherwise


def judge_status(reply: Payload) -> None:
    status = reply.http_status or 0
    if status == 429:
        raise ThrottledError(
            "The provider asks for a pause (HTTP 429). If this repeats, lower requests_per_second.",
            retry_after(reply, _USUAL_PAUSE_SECONDS),
        )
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
