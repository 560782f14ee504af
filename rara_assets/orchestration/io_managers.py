"""No asset's output is recorded or loaded unless it keeps the sidecar and lineage contracts."""

from datetime import date

import dagster as dg

from rara_assets.contracts.errors import ContractError
from rara_assets.contracts.states import Stage
from rara_assets.home import Home
from rara_assets.ingest.manifests import Manifest, check_manifest, read_manifest


def io_manager_key(stage: Stage) -> str:
    return f"rara_{stage}_io_manager"


class ManifestIOManager(dg.IOManager):
    """The stores have committed the data by now, so it checks and passes manifests and writes nothing."""

    def __init__(self, home: Home, stage: Stage) -> None:
        self._home = home
        self._stage = stage
        self._accepted: Manifest | None = None

    def accept(self, output: object) -> None:
        if not isinstance(output, Manifest) or output.stage is not self._stage:
            raise ContractError(
                f"A {self._stage} asset must give the manifest of what its store wrote, which carries the "
                f"lineage. It gave a {type(output).__name__}."
            )
        if output is not self._accepted:
            with self._home.database.connect() as connection:
                check_manifest(self._home.disk, connection, output, thorough=False)
            self._accepted = output

    def load(self, source: str, dates: list[date]) -> Manifest:
        with self._home.database.connect() as connection:
            manifest = read_manifest(connection, source, self._stage, dates)
            check_manifest(self._home.disk, connection, manifest, thorough=True)
        return manifest

    def handle_output(self, context: dg.OutputContext, obj: object) -> None:
        self.accept(obj)

    def load_input(self, context: dg.InputContext) -> Manifest:
        return self.load(context.asset_key.path[0], [*map(date.fromisoformat, context.asset_partition_keys)])
