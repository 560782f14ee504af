"""Sync, import and retry, for the command line and for Python. Dagster is only loaded if there is work."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from rara_assets.catalog import raw_objects, runs
from rara_assets.catalog.database import Row, rows
from rara_assets.contracts.errors import TerminalError, UsageError
from rara_assets.contracts.states import Mode, QuarantineState, RunStatus
from rara_assets.core.reporter import Reporter
from rara_assets.home import Home
from rara_assets.ingest import planning
from rara_assets.ingest.holdings import CatalogHoldings
from rara_assets.ingest.importing import ImportRequest, holds_all
from rara_assets.ingest.local_files import check_paths
from rara_assets.ingest.probing import has_news
from rara_assets.providers.port import Provider, Request


@dataclass(frozen=True)
class Result:
    """One run, or the note that a source needed none."""

    source: str
    status: RunStatus = RunStatus.COMPLETED
    run_id: str | None = None
    first_date: date | None = None
    last_date: date | None = None
    counts: dict[str, int] = field(default_factory=dict)
    message: str | None = None

    @classmethod
    def of(cls, run: Row) -> "Result":
        status = RunStatus(run["status"]) if run["finished_at"] else RunStatus.FAILED_RETRIABLE
        return cls(
            run["source"],
            status,
            run["run_id"],
            run["first_date"],
            run["last_date"],
            run["counts"],
            run["error"],
        )


def _launch(home: Home, source: str, request: Request | ImportRequest | None, reporter: Reporter) -> Result:
    from rara_assets.orchestration.launch import launch_provider

    return Result.of(launch_provider(home, source, request, reporter))


def sync(
    home: Home,
    sources: Sequence[str],
    reporter: Reporter,
    *,
    first: date | None = None,
    last: date | None = None,
    refetch: bool = False,
) -> list[Result]:
    names = list(dict.fromkeys(sources or home.settings.providers))
    if not names:
        raise UsageError(
            f"No source is on in {home.root}. Run `rara init`, or name another home with --home."
        )
    providers = []
    for name in names:
        home.require_on(name)
        providers.append(home.provider(name))
        providers[-1].endpoint()  # a missing key stops the command before anything runs
    return [
        result for each in providers for result in _sync_provider(home, each, reporter, first, last, refetch)
    ]


def _sync_provider(
    home: Home,
    provider: Provider[Any],
    reporter: Reporter,
    first: date | None,
    last: date | None,
    refetch: bool,
) -> list[Result]:
    spec = provider.spec
    with home.database.connect() as connection:
        runs.reap(connection)
        holdings = CatalogHoldings(home.disk, connection, spec.name)
        whole = planning.whole_request(holdings, provider, first, last, refetch=refetch)
        requests: Sequence[Request | None] = planning.split_into_runs(holdings, provider, whole)
        is_routine = whole.mode is Mode.POLL and not refetch and not any(provider.gaps(holdings, whole))
        if requests and is_routine and not has_news(home.disk, connection, provider):
            requests = []
        if not requests and planning.has_unfinished_work(home.disk, connection, spec):
            requests = [None]
        if not requests:
            is_closed = not planning.logical_dates(connection, spec, whole.first, whole.last)
            return [Result(spec.name, message="The market was closed." if is_closed else "Up to date.")]
    return [_launch(home, spec.name, request, reporter) for request in requests]


def import_files(home: Home, source: str, request: ImportRequest, reporter: Reporter) -> Result:
    provider = home.provider(source)
    provider.check_import_options(request.options)
    check_paths(request.paths)
    with home.database.connect() as connection:
        runs.reap(connection)
        is_behind = planning.has_unfinished_work(home.disk, connection, provider.spec)
        if not is_behind and holds_all(home.disk, connection, provider, request):
            return Result(source, message="Every file is already loaded.")
    return _launch(home, source, request, reporter)


def retry_quarantined(
    home: Home, quarantine_id: str, options: dict[str, str], reporter: Reporter
) -> list[Result]:
    """Parse it again. If it was fetched and is still bad, ask the provider again."""
    with home.database.connect() as connection:
        found = rows(connection, "SELECT * FROM quarantine WHERE quarantine_id = %s", [quarantine_id])
        if not found:
            raise UsageError(
                f"Nothing in quarantine has the id {quarantine_id!r}. `rara quarantine` lists them."
            )
        entry, source = found[0], found[0]["source"]
        if entry["state"] != QuarantineState.OPEN:
            return [Result(source, message=f"{quarantine_id} is {entry['state']}, and needs no retry.")]
        raw = raw_objects.by_path(connection, entry["origin"])
        if raw:
            raw_objects.reopen(connection, [raw.sidecar.raw_path])
    if raw and raw.sidecar.mode is not Mode.IMPORT and source in home.settings.providers:
        day = raw.sidecar.logical_date
        return [_launch(home, source, Request(Mode.BACKFILL, day, day), reporter)]
    if raw:
        return [_launch(home, source, None, reporter)]
    if "options" not in entry["details"]:
        raise TerminalError(f"Restore {entry['origin']} from a backup, or fetch it again with `rara sync`.")
    details = entry["details"]
    request = ImportRequest([home.root / entry["path"]], details["replace"], details["options"] | options)
    return [import_files(home, source, request, reporter)]
