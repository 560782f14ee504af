"""Finds a source by name. This is the only module that knows which lane a source is in."""

from collections.abc import Sequence

from rara_assets.contracts.errors import UsageError, suggest
from rara_assets.database.connections import Connection
from rara_assets.datasets import document_sources
from rara_assets.datasets.source import DatasetSource
from rara_assets.home import Home
from rara_assets.providers.registry import is_provider, provider_names
from rara_assets.raw import checkpoints, raw_files, raw_objects
from rara_assets.runs import job_runs
from rara_assets.runs.source import Source
from rara_assets.tables.source import TableSource


def get(home: Home, name: str) -> Source:
    """Return the source of this name, whether or not it is on or holds anything."""
    return TableSource(home, name) if is_provider(name) else DatasetSource(home, name)


def require_on(home: Home, name: str) -> Source:
    home.require_on(name)
    return get(home, name)


def that_are_on(home: Home) -> list[Source]:
    """Return the sources in rara.toml, with market data first."""
    tables = [TableSource(home, name) for name in home.settings.providers]
    return [*tables, *(DatasetSource(home, name) for name in home.settings.documents)]


def possible(home: Home) -> list[Source]:
    """Return every installed provider, and the document sources that are on."""
    return [get(home, name) for name in (*provider_names(), *home.settings.documents)]


def on_or_held(home: Home, connection: Connection) -> list[Source]:
    """Return the sources that are on or that the database holds data of, with market data first."""
    stored = [name for name in provider_names() if raw_objects.newest(connection, name)]
    providers = [name for name in provider_names() if name in home.settings.providers or name in stored]
    return [*(TableSource(home, name) for name in providers), *_datasets(home, connection)]


def switchable(home: Home, connection: Connection) -> list[Source]:
    """Return the document sources that are on or held, then the providers that are on."""
    return [*_datasets(home, connection), *(TableSource(home, name) for name in home.settings.providers)]


def _datasets(home: Home, connection: Connection) -> list[Source]:
    names = dict.fromkeys([*home.settings.documents, *document_sources.names(connection)])
    return [DatasetSource(home, name) for name in names]


def held(home: Home, connection: Connection, named: Sequence[str] = ()) -> list[Source]:
    """Return the named sources, or else all that the home holds data of, whatever its settings say."""
    found = job_runs.sources(connection) | checkpoints.sources(connection)
    found |= {*document_sources.names(connection), *raw_files.sources(home.disk)}
    for name in named:
        if name not in found and not is_provider(name):
            raise UsageError(f"This home holds nothing of a source {name!r}. {suggest(name, found)}")
    return [get(home, name) for name in dict.fromkeys(named) or sorted(found)]


def reap(connection: Connection) -> None:
    """End the runs whose process died, and free their leases."""
    job_runs.reap(connection)
    document_sources.reap(connection)
