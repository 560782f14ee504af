"""The documents inside a filing: their names, and which of them become files of their own."""

import hashlib
import re
import threading
from collections import Counter, OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from rara_assets.providers.port import Row
from rara_assets.providers.sec.header import Header
from rara_assets.providers.sec.media_types import UNDECODED
from rara_assets.providers.sec.splitter import DamagedBinaryError, Document, Submission

Role = Literal["primary", "exhibit", "other"]

_LONGEST_SLUG = 60
_EXHIBIT = re.compile(r"(?:exhibit|ex)(?:_|(?=\d))(.+)")
_XBRL_PART = re.compile(r"EX-10[01]|EX-.*\.(?:INS|SCH|CAL|DEF|LAB|PRE|REF)")
_NO_EXHIBITS = {"GRAPHIC", "XML", "JSON", "ZIP", "EXCEL", "EX-104"}  # images, and what XBRL adds
_EXTENSIONS = {
    "text/html": "html",
    "text/plain": "txt",
    "application/xml": "xml",
    "application/json": "json",
    "application/pdf": "pdf",
    "image/jpeg": "jpg",
    "image/png": "png",
    "image/gif": "gif",
}


@dataclass(frozen=True, slots=True)
class Artifact:
    document: Document
    id: str
    type: str
    role: Role
    media_type: str
    file_name: str  # safe in a path, and unique within the filing


def list_artifacts(submission: Submission) -> list[Artifact]:
    spellings = [_spellings(document.type) for document in submission.documents]
    counts = Counter(short for short, _ in spellings)
    artifacts: list[Artifact] = []
    for document, (short, kind) in zip(submission.documents, spellings, strict=True):
        role: Role = "primary" if not artifacts else "exhibit" if _is_exhibit(document.type) else "other"
        stem = kind if kind.startswith("exhibit_") else f"attachment_{kind}"
        if counts[short] > 1:
            short, stem = f"{short}:{document.sequence}", f"{stem}-{document.sequence}"
        media_type = document.media_type
        file_name = f"{'primary' if role == 'primary' else stem}.{_EXTENSIONS.get(media_type, 'bin')}"
        artifact_id = f"sec_artifact:{submission.header.accession}:{short}"
        artifacts.append(Artifact(document, artifact_id, kind, role, media_type, file_name))
    return artifacts


def has_xbrl(submission: Submission) -> bool:
    """Where inline XBRL has no parts of its own, the SEC still adds the data that it extracted."""
    return any(
        _XBRL_PART.fullmatch(document.type.upper())
        or (document.type == "XML" and (document.filename or "").endswith("_htm.xml"))
        for document in submission.documents
    )


def _is_exhibit(filed_type: str) -> bool:
    upper = filed_type.upper()
    return upper not in _NO_EXHIBITS and not _XBRL_PART.fullmatch(upper)


@lru_cache(1024)
def _spellings(filed_type: str) -> tuple[str, str]:
    """EX-99.1 is ex99_1 in an id, and exhibit_99_1 as a type."""
    slug = "_".join(re.findall(r"[a-z0-9]+", filed_type.lower()[:_LONGEST_SLUG])) or "untyped"
    if exhibit := _EXHIBIT.fullmatch(slug):
        number = exhibit[1]
        return f"ex{number}" if number[0].isdecimal() else f"ex_{number}", f"exhibit_{number}"
    return slug, slug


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
