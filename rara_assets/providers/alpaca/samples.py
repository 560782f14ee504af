"""Small replies of every kind that a sync fetches, with the fields that RARA does not know."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any

import msgspec

from rara_assets.contracts import clock
from rara_assets.providers.alpaca.action_parsing import KNOWN_FIELDS, NEEDED
from rara_assets.providers.alpaca.actions import ActionQuery, fetch_actions
from rara_assets.providers.alpaca.bar_fetching import BarFetcher
from rara_assets.providers.alpaca.bar_parsing import ParsedPages
from rara_assets.providers.alpaca.bar_planning import LONGEST_WATCHLIST
from rara_assets.providers.alpaca.bar_query import BarQuery
from rara_assets.providers.alpaca.odd_bars import Bar
from rara_assets.providers.alpaca.replies import UNREADABLE
from rara_assets.providers.alpaca.spec import AlpacaSettings
from rara_assets.providers.alpaca.symbols import Symbols, without_refused
from rara_assets.providers.port import Fetched, Probe, Sample
from rara_assets.storage.drafts import Draft

_REPLY_FIELDS = {"bars", "symbol", "currency", "corporate_actions", "next_page_token"}


def samples(probe: Probe, settings: AlpacaSettings, listed: Sequence[str]) -> Iterator[Sample]:
    today, refused = clock.today(), set[str]()
    days = probe.trading_days(today - timedelta(days=14), today - timedelta(days=1))
    fetcher = BarFetcher(probe, days, refused, ParsedPages(), {})
    asked = tuple(listed[: 1 if len(listed) <= LONGEST_WATCHLIST else 2])
    for timeframe in settings.timeframes:
        asof = (settings.asof or today) if settings.follow_renames else None
        query = BarQuery(
            symbols=asked, timeframe=timeframe, feed=settings.feed, asof=asof, start=days[-1], end=days[-1]
        )
        for draft in fetcher.fetch(query, is_plain=False).drafts[:1]:
            yield Sample(f"{timeframe} bars", draft, _unknown_fields(draft))

    def actions_for(symbols: Symbols) -> Fetched:
        query = ActionQuery(symbols, today.year - 1)
        return Fetched([fetch_actions(probe, query, days[-1], is_confirmed=True)])

    for draft in without_refused(tuple(listed[:LONGEST_WATCHLIST]), refused, actions_for).drafts:
        yield Sample("corporate actions", draft, _unknown_fields(draft))


def _unknown_fields(draft: Draft) -> list[str]:
    found: set[str] = set()
    with suppress(*UNREADABLE, AttributeError, TypeError):  # parsing says what is wrong with such a reply
        reply = msgspec.json.decode(draft.payload.content.read(), type=dict[str, Any])
        found |= reply.keys() - _REPLY_FIELDS
        bars = reply.get("bars") or []
        for listed in bars.values() if isinstance(bars, dict) else [bars]:
            found |= {f"bars.{name}" for bar in listed or () for name in bar.keys() - Bar.__struct_fields__}
        for group, listed in reply.get("corporate_actions", {}).items():
            found |= set() if group.removesuffix("s") in NEEDED else {group}
            found |= {f"{group}.{name}" for action in listed or () for name in action.keys() - KNOWN_FIELDS}
    return sorted(found)
