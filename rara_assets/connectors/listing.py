"""Turns a complete listing into changes, by comparing it with what is held."""

from abc import abstractmethod
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from hashlib import sha256
from typing import Any, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from rara_assets.connectors.acl import NOBODY, Acl, all_of
from rara_assets.connectors.media_types import media_type_of
from rara_assets.connectors.paging import Step, paginate
from rara_assets.connectors.port import (
    Connector,
    Held,
    LoadHeld,
    Note,
    Operation,
    Page,
    Record,
    SettingsT,
    SourceChange,
    SourceCursor,
    SyncRequest,
)
from rara_assets.contracts.errors import BadObjectError, TerminalError, UnavailableError

GUARDED_FROM = 10  # documents; in a smaller source only emptying it counts as a mass deletion


class MassDeletionError(TerminalError):
    """Raised after the pages that hold the listing's ACL changes. Nothing else of it was given."""

    def __init__(self, deletions: int, documents: int) -> None:
        super().__init__(
            f"The source no longer lists {deletions:,} of its {documents:,} documents, so only ACL changes "
            "were applied. Check that it is mounted and that its settings are right. "
            "If they are really gone, sync again with --allow-deletes."
        )
        self.deletions = deletions
        self.documents = documents


class ShutOutError(UnavailableError):
    """The permissions that ACLs come from now deny the listing itself, so no held ACL can be trusted."""


class Entry(Struct, frozen=True, gc=False):
    """A document as a listing shows it, without its content."""

    key: str
    fingerprint: str  # not empty, and different whenever the content may be
    acl: Acl = NOBODY
    size: int = 0
    locator: Any = None  # whatever `read` needs
    problem: str | None = None  # why it cannot be read


class Content(Struct, frozen=True, gc=False):
    data: bytes
    metadata: dict[str, str] = {}
    revision: str | None = None  # default: the SHA-256 of the data
    media_type: str | None = None  # default: by the key's suffix
    entry: Entry | None = None  # a newer entry, if the document changed after it was listed


class Listing(Struct, frozen=True):
    """Every document of the source, each once. A held key that is not here is deleted."""

    entries: Sequence[Entry]
    cursor: SourceCursor = SourceCursor()


# None: the document went after it was listed, and the next listing decides.
ReadResult: TypeAlias = Content | BadObjectError | None


@dataclass
class _Plan:
    acl_changes: list[Record] = field(default_factory=list)
    deletes: list[Record] = field(default_factory=list)
    notes: list[Record] = field(default_factory=list)
    to_read: list[Entry] = field(default_factory=list)
    source_moved: bool = False  # a read found a document gone, or not as it was listed


class ListingConnector(Connector[SettingsT]):
    """A connector that can list its source and read a document. The rest is done here."""

    _has_feed = False  # which would tell of whatever changed after a listing began

    @abstractmethod
    def list_documents(self, held: Mapping[str, Held]) -> Listing:
        """The complete listing. Raise rather than return part of one."""

    @abstractmethod
    def read(self, entry: Entry) -> Content | None:
        """The content, or None if it is gone. Raise BadObjectError if this document alone is unreadable."""

    def read_many(self, entries: Sequence[Entry]) -> Iterator[ReadResult]:
        """A result for each entry, in order. Override it to read in batches or concurrently."""
        return map(self.try_read, entries)

    def try_read(self, entry: Entry) -> ReadResult:
        try:
            return self.read(entry)
        except BadObjectError as error:
            return error

    def is_current(self, cursor: SourceCursor) -> bool:
        """Override it if a listing's cursor can show, without a new listing, that nothing changed.

        It is asked only about a cursor that `list_documents` gave under the same settings.
        """
        return False

    def has_changes(self, cursor: SourceCursor, held: LoadHeld) -> bool:
        if self._is_unchanged(cursor):
            return False
        known = held()
        try:
            plan = self._compare_listing(self.list_documents(known), known)
        except ShutOutError:
            if self._revoke_all(known):
                return True
            raise
        # A document that failed and has not changed since is tried by every sync, but starts none.
        return bool(plan.acl_changes or plan.deletes or plan.notes) or any(
            entry.key not in known or known[entry.key].fingerprint != entry.fingerprint
            for entry in plan.to_read
        )

    def pages(self, request: SyncRequest) -> Generator[Page, None, None]:
        # A document that could not be read is tried again even if the source is as it was.
        if request.may_hold_problems or not self._is_unchanged(request.cursor):
            yield from self._listing_pages(request)

    def _is_unchanged(self, cursor: SourceCursor) -> bool:
        own = self._unstamped(cursor)
        try:
            return own is not None and self.is_current(own)
        except ShutOutError:
            return False  # the listing meets it too, and revokes

    def _stamped(self, cursor: SourceCursor) -> SourceCursor:
        """No source reports a change of our own settings, so a cursor lasts only as long as they do."""
        return cursor if cursor == SourceCursor() else replace(cursor, state=self._stamp + cursor.state)

    def _unstamped(self, cursor: SourceCursor) -> SourceCursor | None:
        """The cursor as the connector gave it. None if it is empty or from other settings."""
        if not cursor.state.startswith(self._stamp):
            return None
        return replace(cursor, state=cursor.state.removeprefix(self._stamp))

    @cached_property
    def _stamp(self) -> str:
        return self.settings.digest() + ":"

    def _listing_pages(self, request: SyncRequest) -> Generator[Page, None, None]:
        held = dict(request.held())
        try:
            listing = self.list_documents(held)
        except ShutOutError:
            if revocations := self._revoke_all(held):
                yield from paginate([SourceCursor(), *revocations], request)
            raise
        plan = self._compare_listing(listing, held)
        if plan.deletes and not request.allow_deletes:
            deletions = len(plan.deletes)
            documents = sum(known.revision is not None for known in held.values())
            empties = deletions == documents and all(entry.key in held for entry in plan.to_read)
            if empties or (documents >= GUARDED_FROM and 2 * deletions > documents):
                # Additions wait too: they would swell the source until these deletions passed.
                if plan.acl_changes:
                    yield from paginate([SourceCursor(), *plan.acl_changes], request)
                raise MassDeletionError(deletions, documents)
        yield from paginate(self._listing_steps(plan, held, listing.cursor), request)

    def _revoke_all(self, held: Mapping[str, Held]) -> list[Record]:
        acl, now = self.settings.fixed_acl() or NOBODY, datetime.now(UTC)
        return [
            _acl_change(key, narrowed, now)
            for key, known in held.items()
            if (narrowed := _narrowed(known.acl, acl)) != known.acl
        ]

    def _listing_steps(self, plan: _Plan, held: Mapping[str, Held], end: SourceCursor) -> Iterator[Step]:
        yield SourceCursor()
        yield from self._records(plan, held)
        # `is_current` may trust a cursor only if what is now held is what was listed.
        yield SourceCursor() if plan.source_moved and not self._has_feed else self._stamped(end)

    def _compare_listing(self, listing: Listing, held: Mapping[str, Held]) -> _Plan:
        gone = held.keys() - {entry.key for entry in listing.entries}
        return self._compare(listing.entries, gone, held, listing.cursor.revision)

    def _compare(
        self, entries: Iterable[Entry], gone: Iterable[str], held: Mapping[str, Held], revision: str
    ) -> _Plan:
        plan = _Plan()
        now = datetime.now(UTC)
        fixed_acl = self.settings.fixed_acl()
        max_bytes = self.settings.max_document_bytes
        for entry in entries:
            known = held.get(entry.key)
            if known is not None:
                acl = entry.acl if fixed_acl is None else fixed_acl
                is_current = known.fingerprint == entry.fingerprint and not (known.problem or entry.problem)
                if known.acl != acl and known.revision is not None:
                    # New readers wait for the content: what is held may be what was edited out for them.
                    acl = acl if is_current else _narrowed(known.acl, acl)
                    if known.acl != acl:
                        plan.acl_changes.append(_acl_change(entry.key, acl, now))
                if is_current:
                    continue
            problem = entry.problem or (self._too_large() if entry.size > max_bytes else None)
            if problem is None:
                plan.to_read.append(entry)
            elif known is None or known.problem != problem:
                plan.notes.append(Note(entry.key, problem=problem))
        for key in sorted(gone):
            if (last_revision := held[key].revision) is None:
                plan.notes.append(Note(key))
            else:
                plan.deletes.append(SourceChange(key, Operation.DELETE, revision or last_revision, now))
        return plan

    def _records(self, plan: _Plan, held: Mapping[str, Held]) -> Iterator[Record]:
        # Revocations and deletions go first, so that they never wait behind content.
        yield from plan.acl_changes
        yield from plan.deletes
        yield from plan.notes
        if not plan.to_read:
            return
        fixed_acl = self.settings.fixed_acl()
        max_bytes = self.settings.max_document_bytes
        plan.to_read.sort(key=lambda entry: entry.key)
        for listed, result in zip(plan.to_read, self.read_many(plan.to_read), strict=True):
            if result is None:
                plan.source_moved = True
                continue
            key = listed.key
            known = held.get(key)
            if isinstance(result, BadObjectError) or len(result.data) > max_bytes:
                problem = str(result) if isinstance(result, BadObjectError) else self._too_large()
                if known is None or (known.fingerprint, known.problem) != (listed.fingerprint, problem):
                    yield Note(key, listed.fingerprint, problem)
                continue
            if result.entry is not None and result.entry != listed:
                plan.source_moved = True
            yield from _records_of_content(listed, result, known, fixed_acl)

    def _too_large(self) -> str:
        return f"It is larger than {self.settings.max_document_mb:g} MB. Raise max_document_mb or exclude it."


def _records_of_content(
    listed: Entry, content: Content, known: Held | None, fixed_acl: Acl | None
) -> Iterator[Record]:
    """Who lost access, then the content, then who gained it."""
    key, entry, now = listed.key, content.entry or listed, datetime.now(UTC)
    acl = in_force = entry.acl if fixed_acl is None else fixed_acl
    if known and known.revision is not None:
        as_listed = _narrowed(known.acl, listed.acl if fixed_acl is None else fixed_acl)
        if (in_force := _narrowed(as_listed, acl)) != as_listed:
            yield _acl_change(key, in_force, now)
    revision = content.revision or sha256(content.data).hexdigest()
    if known is not None and known.revision == revision:
        yield Note(key, entry.fingerprint)
    else:
        yield SourceChange(
            key,
            Operation.UPSERT,
            revision,
            now,
            in_force,
            content.data,
            content.media_type or media_type_of(key),
            content.metadata,
            entry.fingerprint,
        )
    if in_force != acl:
        yield _acl_change(key, acl, now)


def _narrowed(held: Acl, listed: Acl) -> Acl:
    return held if held == listed else all_of(held, listed)


def _acl_change(key: str, acl: Acl, now: datetime) -> SourceChange:
    revision = "acl-" + sha256(repr(acl).encode()).hexdigest()[:16]
    return SourceChange(key, Operation.ACL_CHANGE, revision, now, acl)
