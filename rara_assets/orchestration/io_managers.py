"""The IO managers of the market lane."""

from contextlib import nullcontext
from datetime import date

from rara_assets.contracts.states import Stage
from rara_assets.orchestration.checking_io import CheckingIOManager
from rara_assets.tables.manifests import Manifest, check_manifest, read_manifest


def io_manager_key(stage: Stage) -> str:
    return f"rara_{stage}_io_manager"


class PendingManifest(Manifest):
    """The manifest of a batch that has not committed yet, and so holds the locks of its files."""


class ManifestIOManager(CheckingIOManager[Stage, Manifest]):
    _KIND = Manifest

    def _read(self, source: str, dates: list[date]) -> Manifest:
        with self._home.database.connect() as connection:
            return read_manifest(connection, source, self._stage, dates)

    def _check(self, manifest: Manifest, *, thorough: bool) -> None:
        with (
            nullcontext()
            if isinstance(manifest, PendingManifest)
            else self._home.database.connect() as connection
        ):
            check_manifest(self._home.disk, connection, manifest, thorough=thorough)
