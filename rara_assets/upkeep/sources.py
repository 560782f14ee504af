"""The sources that a home holds data of, whatever its settings say."""

from collections.abc import Sequence

from rara_assets.contracts.errors import UsageError, suggest
from rara_assets.database.connections import Connection
from rara_assets.home import Home, identity
from rara_assets.home.settings import SETTINGS_FILE
from rara_assets.providers.registry import is_provider


def require_home(home: Home) -> None:
    """So that a wrong folder is neither given a database nor called sound."""
    if not any(each.exists() for each in (home.root / SETTINGS_FILE, home.root / "data", home.state_folder)):
        raise UsageError(f"{home.root} is not a home: it has no {SETTINGS_FILE} and no data/. Give --home.")


def held_sources(home: Home, connection: Connection, named: Sequence[str] = ()) -> list[str]:
    """Those that are named, or else all."""
    found = connection.execute(
        """SELECT source FROM job_runs UNION SELECT source FROM document_sources
           UNION SELECT source FROM source_checkpoints"""
    )
    held = {source for (source,) in found}
    held |= set(identity.raw_sources(home.disk))
    for name in named:
        if name not in held and not is_provider(name):
            raise UsageError(f"This home holds nothing of a source {name!r}. {suggest(name, held)}")
    return list(dict.fromkeys(named)) or sorted(held)
