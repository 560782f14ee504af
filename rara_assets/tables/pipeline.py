"""Runs a provider once, from its request through raw and staging to its tables."""

from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from typing import Any

from rara_assets.contracts.states import Mode, RunStatus, Stage
from rara_assets.providers.port import Provider, Request
from rara_assets.raw import raw_objects
from rara_assets.raw.store import RawStore
from rara_assets.runs.run import NO_DATES, Run
from rara_assets.tables import derived
from rara_assets.tables.bad_objects import BadObjects, suspects
from rara_assets.tables.fetching import fetch
from rara_assets.tables.imports import ImportRequest, import_files
from rara_assets.tables.loader import Loader
from rara_assets.tables.manifests import Accept
from rara_assets.tables.saving import RawSaver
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
    """Fetch or import what is requested, save it in raw, and load it into the tables.

    With no request, it only finishes what earlier runs left. Without the raw stage, it replays stored raw.
    """
    to_import = request if isinstance(request, ImportRequest) else None
    to_fetch = request if isinstance(request, Request) else None
    may_replace = bool((to_import and to_import.replace) or (to_fetch and to_fetch.allow_deletes))
    asked = (to_fetch.first, to_fetch.last) if to_fetch else NO_DATES
    is_replay, open_dates = Stage.RAW not in stages, []

    with run.home.database.connect() as connection:
        # Find the objects that earlier runs saved and did not load.
        store = RawStore(run, connection, replace=may_replace)
        store.catch_up()
        unfinished = derived.unparsed_objects(connection, provider.spec)
        risky = suspects(run, connection, [sequence for sequence, _, _ in unfinished])
        bad_objects = BadObjects(run, provider, risky, is_replay=is_replay)
        if to_fetch and is_replay:
            unfinished = sorted({*unfinished, *raw_objects.in_dates(connection, run.source, *asked)})

        with closing(Loader(run, provider, stages, bad_objects, accept)) as loader:
            # Load them first, since the provider plans by their checkpoints.
            loader.add(unfinished)
            loader.drain()

            # Save new objects in raw. The loader works on each group while the next one arrives.
            saver = RawSaver(run, connection, store, loader)
            if to_import:
                import_files(run, provider, connection, saver, to_import)
            elif to_fetch and not is_replay:
                open_dates = fetch(run, provider, saver, to_fetch)
            run.advance(RunStatus.RAW_SAVED)
            loader.drain()

        bad_objects.report(connection)
        if Stage.STAGING in stages:
            discard_torn(run, connection, asked, saver.dates)
            run.advance(RunStatus.STAGED)
    if Stage.STRUCTURED in stages:
        run.advance(RunStatus.STRUCTURED_WRITTEN)

    # A sync fetches recent days again by design, so its duplicates need no warning.
    is_asked_for = to_import or (to_fetch and to_fetch.refetch)
    for name, meaning in _DUPLICATES.items():
        is_routine = run.mode is Mode.POLL if name == "staging_duplicates" else not is_asked_for
        if run.counts[name]:
            (run.note if is_routine else run.warn)(f"{run.counts[name]:,} {meaning}.")
    if run.counts["rows_unchanged"] and to_import and not may_replace:
        run.warn("An import only fills gaps. To have its values replace stored ones, add --replace.")
    return Outcome(saver.dates, open_dates)
