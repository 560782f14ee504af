"""Sync and retry for both lanes, from the command line and from Python.

Dagster is only loaded if there is work, and the market lane's libraries only for a market source.
"""

from collections.abc import Sequence
from datetime import date

from rara_assets.contracts.errors import TerminalError, UsageError
from rara_assets.contracts.states import QuarantineState
from rara_assets.database.connections import rows
from rara_assets.datasets.lease import disabled_message
from rara_assets.home import Home
from rara_assets.orchestration import document_commands
from rara_assets.providers.registry import provider_names
from rara_assets.runs import marks
from rara_assets.runs.run import Reporter, Result


def sync(
    home: Home,
    sources: Sequence[str],
    reporter: Reporter,
    *,
    first: date | None = None,
    last: date | None = None,
    refetch: bool = False,
    allow_deletes: bool = False,
) -> list[Result]:
    """Market sources go first, so that new filings reach an `edgar` dataset in the same command."""
    settings = home.settings
    names = list(dict.fromkeys(sources or [*settings.providers, *settings.documents]))
    if not names:
        raise UsageError(
            f"No source is on in {home.root}. Run `rara init`, or name another home with --home."
        )
    for name in names:
        home.require_on(name)
    documents = [name for name in names if name in settings.documents]
    providers = [home.provider(name) for name in names if name not in documents]
    if allow_deletes and not sources:
        raise UsageError("--allow-deletes needs the name of the source whose rows or files are really gone.")
    if (first or last) and not providers:
        raise UsageError(
            "--from and --to are for market data. A document source goes by its cursor, or use --refetch."
        )
    for provider in providers:
        if not marks.is_provider_disabled(home, provider.spec.name):
            provider.endpoint()  # a missing key stops the command before anything runs
        elif sources:
            raise UsageError(disabled_message(provider.spec.name))
    for name in documents if sources else ():
        document_commands.require_enabled(home, name)
    results = []
    if providers:
        from rara_assets.orchestration import provider_commands

        for provider in providers:
            results += provider_commands.sync(home, provider, reporter, first, last, refetch, allow_deletes)
    return results + [
        document_commands.sync(home, name, reporter, allow_deletes=allow_deletes, refetch=refetch)
        for name in documents
    ]


def retry_quarantined(
    home: Home, quarantine_id: str, options: dict[str, str], reporter: Reporter
) -> list[Result]:
    with home.database.connect() as connection:
        found = rows(connection, "SELECT * FROM quarantine WHERE quarantine_id = %s", [quarantine_id])
    if not found:
        raise UsageError(f"Nothing in quarantine has the id {quarantine_id!r}. `rara quarantine` lists them.")
    entry, source = found[0], found[0]["source"]
    if entry["state"] != QuarantineState.OPEN:
        return [Result(source, message=f"{quarantine_id} is {entry['state']}, and needs no retry.")]
    if source in provider_names():
        from rara_assets.orchestration import provider_commands

        return provider_commands.retry(home, entry, options, reporter)
    if "document" not in entry["details"]:
        raise TerminalError(f"Restore {entry['origin']} from a backup, then run `rara sync {source}`.")
    return [document_commands.retry(home, source, entry["details"]["document"], reporter)]
