"""The IO manager, which records and loads only what keeps the sidecar and lineage contracts."""

from datetime import date
from enum import StrEnum

import dagster as dg

from rara_assets import sources
from rara_assets.contracts.errors import ContractError
from rara_assets.home import Home
from rara_assets.runs.source import StageManifest


class ManifestIOManager(dg.IOManager):
    """Checks the manifests of one stage. A run offers each batch before its commit, and the output after."""

    def __init__(self, home: Home, stage: StrEnum) -> None:
        self._home = home
        self._stage = stage
        self._accepted: StageManifest | None = None

    def accept(self, output: object, *, thorough: bool = False) -> None:
        if not isinstance(output, StageManifest) or output.stage is not self._stage:
            raise ContractError(
                f"A {self._stage} asset must give the manifest of what was stored, which carries the "
                f"lineage. It gave a {type(output).__name__}."
            )
        if output is not self._accepted:
            sources.get(self._home, output.source).check_manifest(output, thorough=thorough)
            self._accepted = output

    def load(self, source: str, days: list[date]) -> StageManifest:
        manifest = sources.get(self._home, source).manifest(self._stage, days)
        self.accept(manifest, thorough=True)
        return manifest

    def handle_output(self, context: dg.OutputContext, obj: object) -> None:
        self.accept(obj)

    def load_input(self, context: dg.InputContext) -> StageManifest:
        return self.load(context.asset_key.path[0], [*map(date.fromisoformat, context.asset_partition_keys)])
