"""One run of a provider: raw, staging and structured, each starting on a batch as the one before ends it."""

from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from typing import Any

from rara_assets.contracts.errors import RefusedError, UnavailableError
from rara_assets.contracts.states import Mode, RunStatus, Stage
from rara_assets.providers.port import Provider, Request
from rara_assets.raw import raw_objects
from rara_assets.runs.run import NO_DATES, Run
from rara_assets.tables import poison
from rara_assets.tables.fetching import FetchSession
from rara_assets.tables.imports import ImportRequest, import_files
from rara_assets.tables.loader import Intake, Loader
from rara_assets.tables.manifests import Accept
from rara_assets.tables.staging import discard_torn

_DUPLICATES = {
    "raw_duplicates": "objects were already held, byte for byte",
    "staging_duplicates": "rows were repeated within their file, and are kept once",
    "rows_unchanged": "rows changed nothing that was already stored",
}


@dataclass(frozen=True)
class Outcome:
    dates_taken_in: set[date]
    open_dates: list[tuple[date, date]]  # not published yet


def ingest(
    run: Run,
    provider: Provider[Any],
    request: Request | ImportRequest | None,
    stages: Collection[Stage] = tuple(Stage),
    *,
    accept: Accept | None = None,
) -> Outcome:
    """With no request it finishes what earlier runs left. Without the raw stage, it replays stored raw."""
    database, open_dates = run.home.database, []
    is_import = isinstance(request, ImportRequest)
    may_replace = (
        request.replace if isinstance(request, ImportRequest) else bool(request and request.allow_deletes)
    )
    with database.connect() as connection, Loader(run, provider, stages, accept) as loader:
        intake = Intake(run, provider, connection, loader, replace=may_replace)
        intake.store.catch_up()
        unfinished = raw_objects.pending(connection, run.source, provider.spec.parser_version)
        loader.suspects = poison.suspects(run, connection, [sequence for sequence, _, _ in unfinished])
        if isinstance(request, Request) and Stage.RAW not in stages:
            unfinished = sorted(
                {*unfinished, *raw_objects.in_dates(connection, run.source, request.first, request.last)}
            )
        loader.add(unfinished)
        loader.drain()

        if isinstance(request, ImportRequest):
            import_files(run, provider, connection, intake, request)
        elif request and Stage.RAW in stages:
            with (
                database.connect() as shared,
                closing(FetchSession(run, provider, shared, intake)) as session,
            ):
                try:
                    provider.fetch(session, request)
                except (RefusedError, UnavailableError) as error:
                    run.fail(error)  # what did arrive is still loaded
                    intake.commit()
                open_dates = session.open_dates
        run.advance(RunStatus.RAW_SAVED)
        loader.drain()
        loader.report_quarantined()
        if Stage.STAGING in stages:
            asked = (request.first, request.last) if isinstance(request, Request) else NO_DATES
            discard_torn(run, connection, asked, intake.dates)

    if Stage.STAGING in stages:
        run.advance(RunStatus.STAGED)
    if Stage.STRUCTURED in stages:
        run.advance(RunStatus.STRUCTURED_WRITTEN)
    # A sync looks at recent days again of its own accord, so its duplicates are nothing to look into.
    is_asked_for = is_import or (isinstance(request, Request) and request.refetch)
    for name, meaning in _DUPLICATES.items():
        is_routine = run.mode is Mode.POLL if name == "staging_duplicates" else not is_asked_for
        if run.counts[name]:
            (run.note if is_routine else run.warn)(f"{run.counts[name]:,} {meaning}.")
    if run.counts["rows_unchanged"] and is_import and not may_replace:
        run.warn("An import only fills gaps. To have its values replace stored ones, add --replace.")
    return Outcome(intake.dates, open_dates)
