"""Asks a provider without storing anything."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from rara_assets.catalog.database import Connection
from rara_assets.contracts.errors import RaraError
from rara_assets.contracts.sidecar import Link
from rara_assets.contracts.states import Mode
from rara_assets.core.raw_store import describe
from rara_assets.ingest.holdings import CatalogHoldings
from rara_assets.ingest.parsing import Parsed, parse
from rara_assets.providers.port import Provider
from rara_assets.storage.disk import Disk, Pieces, Scratch, Spooled
from rara_assets.storage.drafts import Draft, Payload
from rara_assets.transport.client import HttpClient
from rara_assets.transport.pacer import Pacer


class ProviderProbe(CatalogHoldings):
    def __init__(self, disk: Disk, connection: Connection, provider: Provider[Any], scratch: Scratch) -> None:
        """Threads share `connection`, so nobody else may open a transaction on it."""
        super().__init__(disk, connection, provider.spec.name)
        endpoint = provider.endpoint()
        rate = provider.settings.requests_per_second or endpoint.requests_per_second
        self._pacer = Pacer(connection, provider.spec.name, rate)
        self._client = HttpClient(endpoint, provider.settings, self._pacer, scratch)
        self.get = self._client.get
        self.scratch = scratch

    def spool(self, pieces: Pieces) -> Spooled:
        return self.scratch.spool("raw", pieces)

    def close(self) -> None:
        self._client.close()


@contextmanager
def open_probe(disk: Disk, connection: Connection, provider: Provider[Any]) -> Iterator[ProviderProbe]:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Scratch(Disk(Path(folder)), "probe")
        with closing(ProviderProbe(disk, connection, provider, scratch)) as probe:
            yield probe


def parse_sample(provider: Provider[Any], probe: ProviderProbe, draft: Draft) -> Parsed:
    """Parse a draft from its temporary files, as a sync would parse it from raw."""

    def link(payload: Payload) -> Link:
        return Link(payload.content.path, payload.content.sha256, "probe", payload.fetched_at)

    sidecars = [
        describe(
            each,
            run_id="probe",
            job_name="probe",
            source=provider.spec.name,
            mode=Mode.POLL,
            raw_path=each.payload.content.path,
            version=1,
            previous_sha256=None,
            sequence=sequence,
            parts={part.key: link(part.payload) for part in each.parts},
        )
        for sequence, each in enumerate(draft.flattened(), 1)
    ]
    return parse(provider, probe.scratch.disk, sidecars)


def has_news(disk: Disk, connection: Connection, provider: Provider[Any]) -> bool:
    """True unless the provider can tell that nothing changed."""
    try:
        with open_probe(disk, connection, provider) as probe:
            checks = provider.news_checks(probe)
            return checks is None or any(check() for check in checks)
    except RaraError:
        return True  # the run meets the same failure, and records it
