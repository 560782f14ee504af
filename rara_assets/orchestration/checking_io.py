"""No asset's output is recorded or loaded unless it keeps the sidecar and lineage contracts."""

from abc import abstractmethod
from datetime import date
from typing import ClassVar, Generic, TypeVar

import dagster as dg

from rara_assets.contracts.documents import DocumentStage
from rara_assets.contracts.errors import ContractError
from rara_assets.contracts.states import Stage
from rara_assets.home import Home

StageT = TypeVar("StageT", Stage, DocumentStage)
ManifestT = TypeVar("ManifestT")


class CheckingIOManager(dg.IOManager, Generic[StageT, ManifestT]):
    """Checks and passes manifests. A run offers it each batch before the commit, and its output after."""

    _KIND: ClassVar[type]

    def __init__(self, home: Home, stage: StageT) -> None:
        self._home = home
        self._stage: StageT = stage
        self._accepted: ManifestT | None = None

    @abstractmethod
    def _read(self, source: str, dates: list[date]) -> ManifestT: ...

    @abstractmethod
    def _check(self, manifest: ManifestT, *, thorough: bool) -> None: ...

    def accept(self, output: ManifestT, *, thorough: bool = False) -> None:
        if not isinstance(output, self._KIND) or getattr(output, "stage", None) is not self._stage:
            raise ContractError(
                f"A {self._stage} asset must give the manifest of what was stored, which carries the "
                f"lineage. It gave a {type(output).__name__}."
            )
        if output is not self._accepted:
            self._check(output, thorough=thorough)
            self._accepted = output

    def load(self, source: str, dates: list[date]) -> ManifestT:
        manifest = self._read(source, dates)
        self._check(manifest, thorough=True)
        return manifest

    def handle_output(self, context: dg.OutputContext, obj: ManifestT) -> None:
        self.accept(obj)

    def load_input(self, context: dg.InputContext) -> ManifestT:
        return self.load(context.asset_key.path[0], [*map(date.fromisoformat, context.asset_partition_keys)])
