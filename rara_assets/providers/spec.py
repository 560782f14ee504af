"""What RARA knows of a provider without importing its code."""

import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rara_assets.contracts.secrets import Secrets
from rara_assets.contracts.settings import ProviderSettings
from rara_assets.contracts.tables import Table
from rara_assets.providers.publication import Publication

if TYPE_CHECKING:
    from rara_assets.providers.port import Provider


@dataclass(frozen=True, kw_only=True)
class ProviderSpec:
    name: str
    title: str
    job_stem: str  # with the mode, it names a run's job: finra_short_volume_poll
    implementation: str  # module:Class
    settings_type: type[ProviderSettings]  # every key has a default
    settings_example: str  # its table in the file that `rara init` writes; {start} is a recent date
    tables: tuple[Table, ...]
    parser_version: int  # raise it, and the next run parses every stored object again
    first_date: date  # the earliest logical date
    trading_days_only: bool
    publication: Publication = field(default_factory=Publication)
    batch_bytes: int = 4 << 20  # raw bytes that are loaded in one transaction
    # By object type, the share of an object's size that counts towards `batch_bytes`, if it is not all.
    load_weights: Mapping[str, float] = field(default_factory=dict, hash=False)

    def load_bytes(self, object_type: str, size: int) -> int:
        """Return how much of `batch_bytes` an object takes up."""
        return int(size * self.load_weights.get(object_type, 1))

    def build(self, settings: ProviderSettings, home: Path, secrets: Secrets) -> "Provider[Any]":
        provider: Provider[Any] = pkgutil.resolve_name(self.implementation)(self, settings, home, secrets)
        return provider
