"""What a provider's sensor and schedule ask for."""

import time
from dataclasses import replace
from datetime import timedelta
from typing import Any

from rara_assets.contracts import clock
from rara_assets.contracts.errors import RaraError
from rara_assets.contracts.states import Mode
from rara_assets.database.connections import Connection, value
from rara_assets.home import Home
from rara_assets.providers.port import Provider, Request
from rara_assets.runs import marks
from rara_assets.tables import planning
from rara_assets.tables.fetching import open_probe
from rara_assets.tables.planning import CatalogHoldings
from rara_assets.transport import pacer

ASKING_SECONDS = 20.0  # Dagster cuts a tick off at 60
_REPLY_SECONDS = 10
_SCHEDULES_HEAD_START = timedelta(minutes=5)


def catch_up(home: Home, connection: Connection, provider: Provider[Any]) -> list[Request]:
    """The ranges that `rara sync` would run, newest first."""
    spec = provider.spec
    holdings = CatalogHoldings(home.disk, connection, spec.name)
    requests = planning.split_into_runs(
        holdings, provider, planning.whole_request(holdings, provider, None, None, refetch=False)
    )
    if requests and not spec.trading_days_only:
        # One poll makes up for all that were missed, so their days join its range.
        query = "SELECT max(last_date) FROM job_runs WHERE (source, mode, status) = (%s, 'poll', 'completed')"
        if polled := value(connection, query, [spec.name]):
            first = max(polled + timedelta(days=1), provider.start(holdings))
            requests[-1] = replace(requests[-1], first=min(first, requests[-1].first))
    return requests[::-1]


def look_back(home: Home, connection: Connection, provider: Provider[Any]) -> list[Request]:
    """For a tick that has no new day to fetch: the last few days, asked for again."""
    spec = provider.spec
    start = provider.start(CatalogHoldings(home.disk, connection, spec.name))
    days = planning.logical_dates(connection, spec, start, clock.today())
    published = [day for day in days if spec.publication.instant(day) <= clock.now()]
    recent = published[-spec.publication.look_back_days :] if spec.publication.look_back_days else []
    return [Request(Mode.POLL, recent[0], recent[-1], refetch=True)] if recent else []


def has_gaps(home: Home, connection: Connection, provider: Provider[Any]) -> bool:
    """A new trading day is left to the schedule at first."""
    spec, holdings = provider.spec, CatalogHoldings(home.disk, connection, provider.spec.name)
    gaps = provider.gaps(holdings, planning.whole_request(holdings, provider, None, None, refetch=False))
    published_by = clock.now() - _SCHEDULES_HEAD_START
    return any(not spec.trading_days_only or spec.publication.instant(day) <= published_by for day in gaps)


def ask_for_news(
    home: Home, connection: Connection, provider: Provider[Any], position: int
) -> tuple[bool, int]:
    """Whether there is news, and where the next tick goes on: it asks about as many entities as it can."""
    spec, deadline = provider.spec, time.monotonic() + ASKING_SECONDS
    provider = home.hasty_provider(spec.name, _REPLY_SECONDS)
    try:
        with open_probe(home.disk, connection, provider) as probe:
            checks = provider.news_checks(probe) or ()
            for index in range(position if position < len(checks) else 0, len(checks)):
                if pacer.seconds_to_wait(connection, spec.name) > _REPLY_SECONDS:
                    return False, index  # the provider asked for a pause
                if checks[index]():
                    return True, 0  # a poll covers every entity
                if time.monotonic() > deadline and index + 1 < len(checks):
                    return False, index + 1
    except RaraError:
        return True, position  # the run meets the same failure, and records it
    marks.note_checked(home, spec.name)
    return False, 0
