"""Commits what was fetched or imported to the raw store, in batches, and hands it to the loader."""

import time
from collections.abc import Sequence
from datetime import date
from typing import Any

from rara_assets.catalog import raw_objects
from rara_assets.catalog.database import Connection
from rara_assets.contracts.sidecar import Checkpoint
from rara_assets.contracts.states import RawState
from rara_assets.core import loose_checkpoints
from rara_assets.core.raw_store import RawStore, Saved
from rara_assets.core.run import Run
from rara_assets.ingest.loader import Loader
from rara_assets.providers.port import Provider
from rara_assets.storage.drafts import Draft

_MOST_OBJECTS = 500
_MOST_BYTES = 8 << 20
_MOST_SECONDS = 2


class Intake:
    def __init__(
        self, run: Run, provider: Provider[Any], connection: Connection, loader: Loader, *, replace: bool
    ) -> None:
        self._run = run
        self._provider = provider
        self._connection = connection
        self._loader = loader
        self.store = RawStore(run, connection, replace=replace)
        self.dates: set[date] = set()  # of every object taken in, new or not
        self._drafts: list[Draft] = []
        self._checkpoints: list[Checkpoint] = []
        self._objects = self._bytes = 0
        self._committed_at = time.monotonic()

    def add(self, drafts: Sequence[Draft], reached: Sequence[Checkpoint] = ()) -> None:
        """What is added together commits together."""
        for draft in drafts:
            if draft.findings is not None:
                self._provider.keep_findings(draft)
        self._drafts += drafts
        self._checkpoints += reached
        objects = [each for draft in drafts for each in draft.flattened()]
        self._objects += len(objects)
        self._bytes += sum(
            self._provider.load_bytes(each.object_type, each.payload.content.size) for each in objects
        )
        is_old = time.monotonic() - self._committed_at > _MOST_SECONDS
        if self._objects >= _MOST_OBJECTS or self._bytes >= _MOST_BYTES or is_old:
            self.commit()

    def commit(self) -> None:
        drafts, reached = self._drafts, self._checkpoints
        self._drafts, self._checkpoints, self._objects, self._bytes = [], [], 0, 0
        if not drafts and not reached:
            return

        def then(saved: Sequence[Saved]) -> None:
            # A known checksum skips no stage that did not finish.
            duplicates = [each for each in saved if not each.is_new]
            bad = [each.raw.sidecar.raw_path for each in duplicates if each.raw.state is RawState.QUARANTINED]
            raw_objects.reopen(self._connection, bad)
            held = [
                c for each in duplicates if each.raw.state is RawState.LOADED for c in each.draft.checkpoints
            ]
            loose_checkpoints.advance(self._run, self._connection, [*held, *reached])

        saved = self.store.commit(drafts, then)
        self.dates |= {each.raw.sidecar.logical_date for each in saved}
        unfinished = {
            each.raw.sidecar.sequence: each.raw for each in saved if each.raw.state is not RawState.LOADED
        }
        self._loader.add(
            (number, raw.sidecar.object_type, raw.sidecar.payload_bytes)
            for number, raw in sorted(unfinished.items())
        )
        self._committed_at = time.monotonic()
