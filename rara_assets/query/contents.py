"""The checked bytes behind a key."""

from rara_assets.home import Home
from rara_assets.query import keys
from rara_assets.query.lineage import as_raw_path, find_raw
from rara_assets.storage import raw_files
from rara_assets.storage.disk import Pieces, file_pieces


def checked_bytes(home: Home, key: str) -> Pieces:
    """Raises before the first byte if the checksum does not match."""
    with home.database.connect() as connection:
        pieces: Pieces | None = keys.resolve(keys.READERS, home, connection, key)
        if pieces is not None:
            return pieces
        sidecar = find_raw(connection, as_raw_path(home, key)).sidecar
    raw_files.check_payload(home.disk, sidecar.raw_path, sidecar.sha256)
    return file_pieces(home.root / sidecar.raw_path)
