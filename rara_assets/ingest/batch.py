"""What the steps of one batch share."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from rara_assets.catalog import raw_objects
from rara_assets.catalog.database import Connection
from rara_assets.contracts.sidecar import Sidecar
from rara_assets.core.run import Run
from rara_assets.ingest.parsing import Parsed, parse
from rara_assets.providers.port import Provider

T = TypeVar("T")


def bounded(sized: Sequence[tuple[T, int]], most_size: int, most_items: int) -> Iterator[list[T]]:
    """Consecutive groups within both bounds. An item over the size is a group by itself."""
    group: list[T] = []
    total = 0
    for item, size in sized:
        if group and (total + size > most_size or len(group) == most_items):
            yield group
            group, total = [], 0
        group.append(item)
        total += size
    if group:
        yield group


@dataclass(frozen=True)
class Batch:
    run: Run
    provider: Provider[Any]
    connection: Connection

    def sidecars(self, sequences: Collection[int]) -> list[Sidecar]:
        found = raw_objects.by_sequence(self.connection, self.run.source, sequences) if sequences else []
        return [raw.sidecar for raw in found]

    def parse_again(self, sidecars: Sequence[Sidecar]) -> Iterator[Parsed]:
        """Objects of earlier batches, a bounded amount at a time."""
        sized = [(sidecar, sidecar.payload_bytes) for sidecar in sidecars]
        for group in bounded(sized, self.provider.batch_bytes, len(sized)):
            yield parse(self.provider, self.run.home.disk, group)
