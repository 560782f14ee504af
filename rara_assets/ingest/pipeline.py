"""One run of a provider: raw, staging and structured, each starting on a batch as the one before ends it."""

from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from typing import Any

from rara_assets.catalog import raw_objects
from rara_assets.contracts.errors import RefusedError, UnavailableError
from rara_assets.contracts.states import RunStatus, Stage
from rara_assets.core.run import NO_DATES, Run
from rara_assets.ingest.fetching import FetchSession
from rara_assets.ingest.identifying import ImportRequest
from rara_assets.ingest.importing import import_files
from rara_assets.ingest.intake import Intake
from rara_assets.ingest.loader import Loader
from rara_assets.ingest.staging import discard_torn
from rara_assets.providers.port import Provider, Request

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
) -> Outcome:
    """With no request it finishes what earlier runs left. Without the raw stage, it replays stored raw."""
    database, open_dates = run.home.database, []
    with database.connect() as connection, Loader(run, provider, stages) as loader:
        intake = Intake(
            run, provider, connection, loader, replace=isinstance(request, ImportRequest) and request.replace
        )
        intake.store.catch_up()
        unfinished = raw_objects.pending(connection, run.source, provider.spec.parser_version)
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
    for name, meaning in _DUPLICATES.items():
        if run.counts[name]:
            run.warn(f"{run.counts[name]:,} {meaning}.")
    if run.counts["rows_unchanged"] and isinstance(request, ImportRequest) and not request.replace:
        run.warn("An import only fills gaps. To have its values replace stored ones, add --replace.")
    return Outcome(intake.dates, open_dates)
