"""The source port: what a connector is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Generic, Self, TypeAlias, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from rara_assets.connectors.acl import NOBODY, Acl, any_of, parse_principal


class Operation(StrEnum):
    UPSERT = "upsert"
    DELETE = "delete"
    ACL_CHANGE = "acl_change"


class SourceCursor(Struct, frozen=True):
    """Where a source resumes, together with what is held. Both parts are small and opaque.

    The empty cursor means "no position": the source is listed and compared with what is held.
    So pages can follow one another with equal cursors.
    """

    revision: str = ""
    state: str = ""


class SourceChange(Struct, frozen=True, gc=False):
    """One change. An upsert carries the ACL in force, but only an ACL change alters a held document's."""

    key: str
    operation: Operation
    revision: str
    observed_at: datetime
    acl: Acl = NOBODY
    content: bytes | None = None
    media_type: str | None = None
    metadata: dict[str, str] = {}  # may hold times, so it stays outside content hashes
    fingerprint: str = ""


class Note(Struct, frozen=True, gc=False):
    """Something to remember about a key that changes no document.

    With a `problem`, the key could not be read, and any content held for it is stale.
    Without one, what is held is current, and an earlier problem is over.
    """

    key: str
    fingerprint: str = ""
    problem: str | None = None


Record: TypeAlias = SourceChange | Note


class Page(Struct, frozen=True):
    """The unit of durability: its records, in order, and the cursor that resumes after them."""

    records: tuple[Record, ...]
    cursor: SourceCursor

    @property
    def changes(self) -> list[SourceChange]:
        return [record for record in self.records if isinstance(record, SourceChange)]

    @property
    def notes(self) -> list[Note]:
        return [record for record in self.records if isinstance(record, Note)]


class Held(Struct, frozen=True, gc=False):
    """What the lane keeps about a key. `revision` is None if there is a problem and no content."""

    revision: str | None
    acl: Acl
    fingerprint: str  # private to the connector
    problem: str | None = None


# Loads all that is held as of the last durable page. It is called only when needed.
LoadHeld: TypeAlias = Callable[[], Mapping[str, Held]]


def held_after(held: Held | None, record: Record) -> Held | None:
    """What is held for a key once this record is durable. None means that the key is forgotten."""
    if isinstance(record, Note):
        if held is not None and held.revision is not None:
            return Held(held.revision, held.acl, record.fingerprint, record.problem)
        return Held(None, NOBODY, record.fingerprint, record.problem) if record.problem else None
    if record.operation is Operation.UPSERT:
        return Held(record.revision, record.acl, record.fingerprint)
    if record.operation is Operation.ACL_CHANGE and held is not None:
        return replace(held, acl=record.acl)
    return None


def remember(held: dict[str, Held], record: Record) -> None:
    if (known := held_after(held.get(record.key), record)) is None:
        held.pop(record.key, None)
    else:
        held[record.key] = known


class SyncRequest(Struct, frozen=True, kw_only=True):
    cursor: SourceCursor
    held: LoadHeld
    held_for: Callable[[str], Held | None] | None = None  # looks one key up, without loading the rest
    may_hold_problems: bool = True
    max_records: int = 2_000
    max_bytes: int = 32 << 20  # of content; a larger document has a page to itself
    allow_deletes: bool = False


@dataclass(frozen=True, kw_only=True)
class ConnectorContext:
    home: Path  # relative paths in the settings start here
    cache: Path  # this source's own folder; it may not exist yet, and may be deleted between syncs
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)
    database_url: str | None = field(default=None, repr=False)


class ConnectorSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The keys of `[documents.NAME]` that every connector takes."""

    acl: tuple[str, ...] | None = None
    max_document_mb: Annotated[float, Meta(gt=0, le=1_000_000)] = 100

    def __post_init__(self) -> None:
        self.fixed_acl()

    @property
    def max_document_bytes(self) -> int:
        return int(self.max_document_mb * 1e6)

    def fixed_acl(self) -> Acl | None:
        """The ACL that the settings give every document, if they give one."""
        return None if self.acl is None else any_of(*map(parse_principal, self.acl))

    def digest(self) -> str:
        """For a cursor that is good only while the settings stay the same."""
        return sha256(repr(self).encode()).hexdigest()[:16]


SettingsT = TypeVar("SettingsT", bound=ConnectorSettings)


class Connector(ABC, Generic[SettingsT]):
    """A source of documents. Building one does no I/O, and it keeps nothing that a resume needs."""

    settings_type: type[SettingsT]

    def __init__(self, settings: SettingsT, context: ConnectorContext) -> None:
        self.settings = settings
        self.context = context

    @abstractmethod
    def pages(self, request: SyncRequest) -> Generator[Page, None, None]:
        """Everything since the cursor. Pages given before an error stand, and are to be committed."""

    @abstractmethod
    def has_changes(self, cursor: SourceCursor, held: LoadHeld) -> bool:
        """Whether a sync may have something to record. It reads no content."""

    def close(self) -> None:
        """Release connections."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
