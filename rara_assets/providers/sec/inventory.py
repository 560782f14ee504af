"""What one pass over a filing finds, kept from its cutting for its parsing."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass

from rara_assets.providers.port import Row
from rara_assets.providers.sec.artifacts import Artifact, has_xbrl, list_artifacts
from rara_assets.providers.sec.header import Header
from rara_assets.providers.sec.media_types import UNDECODED
from rara_assets.providers.sec.splitter import DamagedBinaryError, Document, Submission

_MOST_ROWS_KEPT = 50_000

Digest = tuple[str, int]  # a content's SHA-256 and size
Key = tuple[str, Header | None]  # a filing's SHA-256, and the header that it was given for lack of its own


@dataclass(frozen=True, slots=True)
class Inventory:
    header: Header
    primary_document: str | None
    has_xbrl: bool
    rows: dict[str, Row]  # by the name that the document has, or would have, as a file


def digest_of(artifact: Artifact) -> Digest:
    return _digest(artifact.document)


def take_inventory(submission: Submission, digest: Callable[[Artifact], Digest] = digest_of) -> Inventory:
    rows = {}
    for artifact in list_artifacts(submission):
        try:
            row = _row(artifact, artifact.media_type, digest(artifact))
        except DamagedBinaryError:  # it stays in the filing, as it was filed
            row = _row(artifact, UNDECODED, _digest(artifact.document.undecoded()))
        rows[artifact.file_name] = row
    return Inventory(submission.header, submission.documents[0].filename, has_xbrl(submission), rows)


class RecentInventories:
    """The latest few, for any thread. An inventory follows from its key alone, so none goes stale."""

    def __init__(self) -> None:
        self._kept: OrderedDict[Key, Inventory] = OrderedDict()
        self._rows = 0
        self._lock = threading.Lock()

    def keep(self, key: Key, inventory: Inventory) -> None:
        with self._lock:
            if self._kept.setdefault(key, inventory) is inventory:
                self._rows += len(inventory.rows)
            while self._rows > _MOST_ROWS_KEPT:
                self._rows -= len(self._kept.popitem(last=False)[1].rows)

    def get(self, key: Key) -> Inventory | None:
        return self._kept.get(key)


def _digest(document: Document) -> Digest:
    digest, size = hashlib.sha256(), 0
    for piece in document.pieces():
        digest.update(piece)
        size += len(piece)
    return digest.hexdigest(), size


def _row(artifact: Artifact, media_type: str, digest: Digest) -> Row:
    document = artifact.document
    return {
        "artifact_id": artifact.id,
        "sequence": document.sequence,
        "artifact_name": document.filename or artifact.file_name,
        "artifact_type": artifact.type,
        "role": artifact.role,
        "filed_type": document.type,
        "filed_name": document.filename,
        "description": document.description,
        "mime_type": media_type,
        "content_sha256": digest[0],
        "content_bytes": digest[1],
    }
