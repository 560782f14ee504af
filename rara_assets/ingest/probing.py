"""Asks a provider without storing anything."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from rara_assets.catalog.database import Connection
from rara_assets.contracts.errors import RaraError
from rara_assets.ingest.holdings import CatalogHoldings
from rara_assets.providers.port import Provider
from rara_assets.storage.disk import Disk, Scratch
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

    def close(self) -> None:
        self._client.close()


@contextmanager
def open_probe(disk: Disk, connection: Connection, provider: Provider[Any]) -> Iterator[ProviderProbe]:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Scratch(Disk(Path(folder)), "probe")
        with closing(ProviderProbe(disk, connection, provider, scratch)) as probe:
            yield probe


def has_news(disk: Disk, connection: Connection, provider: Provider[Any]) -> bool:
    """True unless the provider can tell that nothing changed."""
    try:
        with open_probe(disk, connection, provider) as probe:
            checks = provider.news_checks(probe)
            return checks is None or any(check() for check in checks)
    except RaraError:
        return True  # the run meets the same failure, and records it
