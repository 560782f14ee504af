"""Sync, import and retry for market data."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from rara_assets.contracts.errors import TerminalError
from rara_assets.contracts.states import Mode
from rara_assets.database.connections import Row
from rara_assets.datasets.lease import disabled_message
from rara_assets.home import Home
from rara_assets.providers.port import Provider, Request
from rara_assets.raw import raw_objects
from rara_assets.runs import job_runs, marks
from rara_assets.runs.run import Reporter, Result
from rara_assets.tables import import_process, planning
from rara_assets.tables.fetching import has_news
from rara_assets.tables.imports import ImportRequest, holds_all
from rara_assets.tables.local_files import check_paths
from rara_assets.tables.planning import CatalogHoldings


def _launch(home: Home, source: str, request: Request | ImportRequest | None, reporter: Reporter) -> Result:
    from rara_assets.orchestration.launch import launch_provider

    return Result.of(launch_provider(home, source, request, reporter))


def sync(
    home: Home,
    provider: Provider[Any],
    reporter: Reporter,
    first: date | None,
    last: date | None,
    refetch: bool,
    allow_deletes: bool = False,
) -> list[Result]:
    spec = provider.spec
    if marks.is_provider_disabled(home, spec.name):
        return [Result(spec.name, message=disabled_message(spec.name))]
    with home.database.connect() as connection:
        job_runs.reap(connection)
        holdings = CatalogHoldings(home.disk, connection, spec.name)
        whole = planning.whole_request(
            holdings, provider, first, last, refetch=refetch, allow_deletes=allow_deletes
        )
        requests: Sequence[Request | None] = planning.split_into_runs(holdings, provider, whole)
        is_routine = (
            whole.mode is Mode.POLL
            and not (refetch or allow_deletes)
            and not any(provider.gaps(holdings, whole))
        )
        if requests and is_routine and not has_news(home.disk, connection, provider):
            requests = []
            marks.note_checked(home, spec.name)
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
        job_runs.reap(connection)
        is_behind = planning.has_unfinished_work(home.disk, connection, provider.spec)
        if not is_behind and holds_all(home.disk, connection, provider, request):
            return Result(source, message="Every file is already loaded.")
    with import_process.begun(home, source, request) as under_way:
        return _launch(home, source, under_way, reporter)


def retry(home: Home, entry: Row, options: dict[str, str], reporter: Reporter) -> list[Result]:
    """Parse it again. If it was fetched and is still bad, ask the provider again."""
    source = entry["source"]
    with home.database.connect() as connection:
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
