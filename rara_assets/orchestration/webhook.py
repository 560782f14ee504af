"""Posts alerts to RARA_WEBHOOK_URL. The URL is a secret, as whoever has it can post."""

import logging
from collections.abc import Mapping

import httpx

from rara_assets.contracts.errors import RetriableError, UsageError
from rara_assets.contracts.secrets import storable
from rara_assets.home import Home

VARIABLE = "RARA_WEBHOOK_URL"
_SECONDS = 10


def address(home: Home) -> httpx.URL | None:
    if VARIABLE not in home.secrets:
        return None
    try:
        url = httpx.URL(home.secrets[VARIABLE])
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise UsageError(f"{VARIABLE} is not a URL. It must begin with https:// or http://.")
    return url


def post(url: httpx.URL, event: str, source: str, text: str, details: Mapping[str, str | None]) -> None:
    """`text` is what chat services show. It may quote a file's name, which must not become a mention."""
    plain = storable(f"RARA: {text}").replace("<", "\N{SINGLE LEFT-POINTING ANGLE QUOTATION MARK}")
    body = {"text": plain, "event": event, "source": source, **details}

    def keeps_url_out(record: logging.LogRecord) -> bool:
        return not (isinstance(record.args, tuple) and url in record.args)

    logger = logging.getLogger("httpx")
    logger.filters.insert(0, keeps_url_out)
    try:
        reply = httpx.post(url, json=body, timeout=_SECONDS)
        fault = None if reply.is_success else f"answered HTTP {reply.status_code}"
    except httpx.HTTPError as error:
        fault = f"cannot be reached ({type(error).__name__})"
    finally:
        logger.removeFilter(keeps_url_out)
    if fault:  # raised out here, so that httpx's exception is not chained to it
        raise RetriableError(f"The webhook {fault}. Check {VARIABLE}; the alert is sent again.")
