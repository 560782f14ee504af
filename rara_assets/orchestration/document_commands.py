"""Sync, rebuild and retry for document sources."""

from contextlib import closing
from typing import Any

from rara_assets.contracts.documents import SourceState
from rara_assets.contracts.errors import UsageError
from rara_assets.datasets import document_sources
from rara_assets.datasets.lease import disabled_message
from rara_assets.datasets.polling import Poll, is_behind
from rara_assets.home import Home
from rara_assets.runs import marks
from rara_assets.runs.run import Reporter, Result
from rara_assets.runs.watchdog import Watchdog, stall_seconds


def sync(home: Home, name: str, reporter: Reporter, *, allow_deletes: bool, refetch: bool) -> Result:
    source = home.document_source(name)
    with home.database.connect() as connection:
        document_sources.reap(connection)
        state = document_sources.get(connection, name)
        if state.state == SourceState.DISABLED:
            return Result(name, message=disabled_message(name))
        if not (refetch or is_behind(home, connection, source, state)):
            with closing(Poll(home, source, state, allow_deletes=allow_deletes)) as poll:
                with Watchdog(stall_seconds(home.secrets)):
                    has_news = poll.peek()
                if has_news:
                    return _launch(home, name, reporter, poll, allow_deletes=allow_deletes)
            if document_sources.get(connection, name) == state:  # else another sync has begun meanwhile
                marks.note_checked(home, name)
                return Result(name, message="Up to date.")
    return _launch(home, name, reporter, allow_deletes=allow_deletes, refetch=refetch)


def rebuild(home: Home, name: str, reporter: Reporter) -> Result:
    require_enabled(home, name)
    return _launch(home, name, reporter, rebuild=True)


def retry(home: Home, name: str, key: str, reporter: Reporter) -> Result:
    """A sync that also parses this document again."""
    require_enabled(home, name)
    return _launch(home, name, reporter, retry_keys=[key])


def require_enabled(home: Home, name: str) -> None:
    home.document_source(name)
    with home.database.connect() as connection:
        document_sources.reap(connection)
        if document_sources.get(connection, name).state == SourceState.DISABLED:
            raise UsageError(disabled_message(name))


def _launch(home: Home, name: str, reporter: Reporter, poll: Poll | None = None, **config: Any) -> Result:
    from rara_assets.orchestration.launch import launch_documents

    return Result.of(launch_documents(home, name, config, reporter, poll))
