"""Finds the odd bars of a page that cannot be read all at once."""

from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated

import msgspec

from rara_assets.contracts import clock
from rara_assets.providers.alpaca.bar_query import BarQuery
from rara_assets.providers.alpaca.replies import UNREADABLE, decode
from rara_assets.providers.alpaca.spec import bars_table
from rara_assets.providers.port import OddRecord


class _Timed(msgspec.Struct, frozen=True):
    t: Annotated[datetime, msgspec.Meta(tz=True)]


class Bar(_Timed, frozen=True):
    o: float
    h: float
    l: float  # noqa: E741
    c: float
    v: float
    n: Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)] | None = None
    vw: float | None = None


def sift(symbol: str, listed: msgspec.Raw, query: BarQuery) -> tuple[msgspec.Raw, list[OddRecord]]:
    """Splits one symbol's JSON list into a list of its sound bars, and the odd ones."""
    by_time: dict[object, dict[Bar, msgspec.Raw]] = defaultdict(dict)
    odd = []
    for text in [] if bytes(listed) == b"null" else decode(bytes(listed), list[msgspec.Raw]):
        try:
            bar = msgspec.json.decode(text, type=Bar)
            day = bar.t.astimezone(clock.NEW_YORK).date()
        except (*UNREADABLE, OverflowError) as error:
            odd.append(_odd(symbol, text, query, f"cannot be read: {str(error)[:200]}"))
            continue
        if query.start <= day <= query.end:
            by_time[day if query.is_daily else bar.t][bar] = text
        else:
            odd.append(_odd(symbol, text, query, f"lies outside {query.start} to {query.end}"))
    for bars in by_time.values():
        if len(bars) > 1:
            odd += [_odd(symbol, text, query, "differs from another of its time") for text in bars.values()]
    sound = [bar for bars in by_time.values() if len(bars) == 1 for bar in bars]
    return msgspec.Raw(msgspec.json.encode(sound)), odd


def _odd(symbol: str, text: msgspec.Raw, query: BarQuery, fault: str) -> OddRecord:
    known: dict[str, object] = {"symbol": symbol}
    when = ""
    with suppress(*UNREADABLE, OverflowError):
        start = msgspec.json.decode(text, type=_Timed).t
        day = start.astimezone(clock.NEW_YORK).date()
        when = f" on {day}"
        if query.start <= day <= query.end:
            known |= {"trading_date": day} | ({} if query.is_daily else {"ts": start.astimezone(UTC)})
    reason = f"A bar of {symbol}{when} {fault}."
    return OddRecord(bars_table(query.timeframe), reason, bytes(text).decode(errors="replace"), known)
