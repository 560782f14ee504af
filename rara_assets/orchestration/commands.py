"""Syncs and retries sources, for the command line and for Python. Dagster is only loaded if there is work."""

from collections.abc import Mapping, Sequence
from datetime import date

from rara_assets import sources
from rara_assets.contracts.errors import UsageError
from rara_assets.contracts.states import QuarantineState
from rara_assets.home import Home
from rara_assets.raw import quarantine
from rara_assets.runs.run import Reporter, Result
from rara_assets.runs.source import Launch, Source, SyncFlags, Work, disabled_message


def launcher(source: Source, reporter: Reporter) -> Launch:
    """Return the function that runs this source's work in Dagster."""

    def run(work: Work) -> Result:
        from rara_assets.orchestration.launch import launch

        return launch(source, work, reporter)

    return run


def sync(
    home: Home,
    names: Sequence[str],
    reporter: Reporter,
    *,
    first: date | None = None,
    last: date | None = None,
    refetch: bool = False,
    allow_deletes: bool = False,
) -> list[Result]:
    """Sync the named sources, or else all that are on."""
    chosen = [sources.require_on(home, name) for name in dict.fromkeys(names)] or sources.that_are_on(home)
    if not chosen:
        raise UsageError(
            f"No source is on in {home.root}. Run `rara init`, or name another home with --home."
        )
    if allow_deletes and not names:
        raise UsageError("--allow-deletes needs the name of the source whose rows or files are really gone.")
    if (first or last) and not any(source.can_backfill for source in chosen):
        raise UsageError(
            "--from and --to are for market data. A document source goes by its cursor, or use --refetch."
        )
    with home.database.connect() as connection:
        for source in chosen:
            if not source.is_disabled(connection):
                source.require_set_up()  # a missing key stops the command before anything runs
            elif names:
                raise UsageError(disabled_message(source.name))
    # Market data goes first, so that new filings reach an `edgar` dataset in the same command.
    chosen.sort(key=lambda source: not source.can_backfill)
    flags = SyncFlags(first=first, last=last, refetch=refetch, allow_deletes=allow_deletes)
    return [result for source in chosen for result in source.sync(launcher(source, reporter), flags)]


def retry_quarantined(
    home: Home, quarantine_id: str, options: Mapping[str, str], reporter: Reporter
) -> list[Result]:
    with home.database.connect() as connection:
        entry = quarantine.get(connection, quarantine_id)
    if entry is None:
        raise UsageError(f"Nothing in quarantine has the id {quarantine_id!r}. `rara quarantine` lists them.")
    source = sources.get(home, entry["source"])
    if entry["state"] != QuarantineState.OPEN:
        return [Result(source.name, message=f"{quarantine_id} is {entry['state']}, and needs no retry.")]
    return source.retry(launcher(source, reporter), entry, options)
