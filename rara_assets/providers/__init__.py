"""The one import for writing a provider of market data. The built-in providers are its subpackages.

Commands that only read import this, so the names that bring Polars or HTTP load on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from rara_assets.contracts.errors import (
    BadObjectError,
    RefusedError,
    RetriableError,
    TerminalError,
    UsageError,
)
from rara_assets.contracts.settings import ProviderSettings
from rara_assets.contracts.sidecar import Checkpoint
from rara_assets.contracts.states import Mode
from rara_assets.contracts.tables import Column, DerivedTable, Kind, Table
from rara_assets.providers.publication import Publication
from rara_assets.providers.spec import ProviderSpec

if TYPE_CHECKING:
    from rara_assets.providers.daily import DailyProvider, allow_404
    from rara_assets.providers.port import (
        Entity,
        Fetched,
        Holdings,
        OddRecord,
        Probe,
        Provider,
        Records,
        Request,
        Sample,
        Session,
        Task,
        UnrelatedFileError,
    )
    from rara_assets.raw.checkpoints import Coverage
    from rara_assets.raw.drafts import Draft, Payload
    from rara_assets.raw.raw_files import RawFile
    from rara_assets.transport.endpoint import Endpoint, judge_status
else:

    def __getattr__(name: str) -> object:
        for module in ("port", "daily") if name in __all__ else ():
            if found := getattr(import_module(f"{__name__}.{module}"), name, None):
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "BadObjectError",
    "Checkpoint",
    "Column",
    "Coverage",
    "DailyProvider",
    "DerivedTable",
    "Draft",
    "Endpoint",
    "Entity",
    "Fetched",
    "Holdings",
    "Kind",
    "Mode",
    "OddRecord",
    "Payload",
    "Probe",
    "Provider",
    "ProviderSettings",
    "ProviderSpec",
    "Publication",
    "RawFile",
    "Records",
    "RefusedError",
    "Request",
    "RetriableError",
    "Sample",
    "Session",
    "Table",
    "Task",
    "TerminalError",
    "UnrelatedFileError",
    "UsageError",
    "allow_404",
    "judge_status",
]
