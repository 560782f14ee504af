"""What EDGAR's replies mean. A 403 has three meanings, and a 200 can be cut short."""

import re
from datetime import date

import msgspec

from rara_assets.contracts import clock
from rara_assets.contracts.errors import BadObjectError, RefusedError, RetriableError, ThrottledError
from rara_assets.providers.sec.json_files import decode_json
from rara_assets.storage.drafts import Payload
from rara_assets.transport.endpoint import is_absent, judge_status, retry_after

_BLOCK_SECONDS = 600  # and each request meanwhile prolongs it
_EDGE_BYTES = 8192
_CLOSING = re.compile(rb"</(?:SEC|IMS)-DOCUMENT>")
_ANY_JSON = msgspec.json.Decoder(msgspec.Raw)


def provider_day(reply: Payload) -> date:
    """Today in New York, unless EDGAR's clock says that it has not come yet."""
    return min(clock.now(), reply.provider_time or clock.now()).astimezone(clock.NEW_YORK).date()


def judge_json(reply: Payload) -> None:
    if is_absent(reply):
        return
    _judge_refusal(reply)
    try:
        decode_json(_ANY_JSON, reply.content.read(), "reply")
    except BadObjectError:
        raise RetriableError(f"The reply of {reply.url} is empty, cut short or not JSON.") from None


def judge_filing(listed_size: int | None, reply: Payload) -> None:
    """A whole filing of another size than listed is kept, since the SEC corrects filings."""
    if is_absent(reply):
        return
    _judge_refusal(reply)
    size = reply.content.size
    if listed_size and size >= listed_size:
        return
    with reply.content.file.open("rb") as file:
        file.seek(max(size - _EDGE_BYTES, 0))
        if not _CLOSING.search(file.read()):
            raise RetriableError(f"The reply of {reply.url} is cut short, after {size:,} bytes.")


def _judge_refusal(reply: Payload) -> None:
    if reply.http_status == 200:
        return
    page = reply.content.read(_EDGE_BYTES)
    if reply.http_status == 429 or b"Request Rate Threshold Exceeded" in page:
        raise ThrottledError(
            "The SEC asks for a pause: it allows 10 requests a second, over all your machines and programs. "
            "If this repeats, lower requests_per_second.",
            retry_after(reply, _BLOCK_SECONDS),
        )
    if b"Undeclared Automated Tool" in page:
        raise RefusedError(
            "The SEC refuses this User-Agent as an undeclared automated tool. In rara.toml, set user_agent "
            "under [sec] to your organisation and a working e-mail address."
        )
    if reply.http_status == 403:
        raise RefusedError(
            f"{reply.url} answered HTTP 403 with a block page. Check user_agent under [sec], or sync from "
            "another network."
        )
    judge_status(reply)
