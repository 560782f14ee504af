"""Whether a source is disabled, and whether it has fallen behind."""

from datetime import datetime, timedelta

from rara_assets.catalog import document_sources
from rara_assets.catalog.calendar import LONGEST_CLOSURE
from rara_assets.catalog.database import Connection, value
from rara_assets.contracts import clock
from rara_assets.contracts.documents import SourceState
from rara_assets.contracts.states import Mode
from rara_assets.core import marks
from rara_assets.home import Home
from rara_assets.ingest.holdings import CatalogHoldings
from rara_assets.providers.registry import provider_names

_LONGEST_SILENCE = timedelta(days=1)


def is_disabled(home: Home, connection: Connection, source: str) -> bool:
    if source in provider_names():
        return marks.is_provider_disabled(home, source)
    state = document_sources.get(connection, source)
    return state.state == SourceState.DISABLED or state.disable_requested


def level_at(home: Home, connection: Connection, source: str) -> datetime | None:
    """When the home was last known to hold all that the source had."""
    polled_at = value(
        connection,
        """SELECT finished_at FROM job_runs
           WHERE source = %s AND mode = 'poll' AND status IN ('completed', 'quarantined')
           ORDER BY number DESC LIMIT 1""",
        [source],
    )
    return max(filter(None, (polled_at, marks.checked_at(home, source))), default=None)


def staleness(home: Home, connection: Connection, source: str) -> str | None:
    """Why a source that is on is stale. None if it is fresh."""
    if source in home.settings.documents:
        poll_seconds = home.settings.documents[source].lane.poll_seconds
    elif (provider := home.provider(source)).spec.trading_days_only:
        from rara_assets.providers.port import Request

        holdings, today = CatalogHoldings(home.disk, connection, source), clock.today()
        days = holdings.trading_days(max(provider.start(holdings), today - LONGEST_CLOSURE), today)
        for day in [day for day in days if provider.spec.publication.is_overdue(day)][-1:]:
            if day in provider.gaps(holdings, Request(Mode.POLL, day, day)):
                return f"It lacks the latest trading day, {day}."
        return None
    else:
        poll_seconds = provider.poll_seconds
    if (since := level_at(home, connection, source)) is None:
        return "It has never been synced."
    if clock.now() - since > max(_LONGEST_SILENCE, timedelta(seconds=2 * poll_seconds)):
        return f"It was last up to date at {since:%Y-%m-%d %H:%M} UTC."
    return None
