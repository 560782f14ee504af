"""Connectors whose source has a change feed, with a full listing for when the cursor expires."""

from abc import abstractmethod
from collections.abc import Callable, Generator, Iterator

from msgspec import Struct
from msgspec.structs import replace

from rara_assets.connectors.listing import Entry, ListingConnector, LookUpStored
from rara_assets.connectors.port import (
    Held,
    LoadHeld,
    Page,
    Record,
    SettingsT,
    SourceChange,
    SourceCursor,
    Step,
    SyncRequest,
    held_after,
    paginate,
    remember,
)
from rara_assets.contracts.errors import RetriableError


class CursorExpiredError(RetriableError):
    """The feed cannot go on from this cursor."""


class Event(Struct, frozen=True):
    key: str
    entry: Entry | None  # None: deleted
    cursor: SourceCursor  # resumes after this event


class FeedConnector(ListingConnector[SettingsT]):
    """Reads a change feed. A listing's cursor must be the feed's position before the listing began."""

    _has_feed = True

    @abstractmethod
    def events(self, cursor: SourceCursor) -> Iterator[Event]:
        """Return what happened after the cursor, in order. The empty cursor asks for all that ever happened.

        Raise CursorExpiredError if that is not known.
        """

    def has_changes(self, cursor: SourceCursor, held: LoadHeld) -> bool:
        try:
            return next(self.events(self._feed_cursor(cursor, held)), None) is not None
        except CursorExpiredError:
            return True

    def pages(self, request: SyncRequest) -> Generator[Page, None, None]:
        given: list[Record] = []
        is_quiet = True
        try:
            cursor = self._feed_cursor(request.cursor, request.held)
            # From the start of the feed nothing is held, which is quicker loaded than looked up.
            held_for = (cursor != SourceCursor() and request.held_for) or dict(request.held()).get
            for page in paginate(self._feed_steps(cursor, held_for, request.stored), request):
                yield page
                given += map(_without_content, page.records)
                is_quiet = False
        except CursorExpiredError:
            # The cursor can expire midway. The listing then goes on from the pages already given.
            held = dict(request.held())
            for record in given:
                remember(held, record)
            yield from self._listing_pages(replace(request, held=lambda: held))
        else:
            # No event brings back a document that could not be read. A busy feed is spared the listing.
            if is_quiet and request.may_hold_problems:
                yield from self._listing_pages(request)

    def _feed_cursor(self, cursor: SourceCursor, held: LoadHeld) -> SourceCursor:
        if (own := self._unstamped(cursor)) is not None:
            return own
        if cursor != SourceCursor() or held():
            raise CursorExpiredError("The settings changed, or a listing was cut short.")
        return cursor

    def _feed_steps(
        self, cursor: SourceCursor, held_for: Callable[[str], Held | None], stored: LookUpStored | None
    ) -> Iterator[Step]:
        touched: dict[str, Held | None] = {}  # their records may not be durable yet
        for event in self.events(cursor):
            known = touched[event.key] if event.key in touched else held_for(event.key)
            held = {event.key: known} if known else {}
            entries, gone = ([event.entry], []) if event.entry else ([], list(held))
            plan = self._compare(entries, gone, held, event.cursor.revision)
            look_up = (lambda _: {}) if stored and event.key in touched else stored
            for record in self._records(plan, held, look_up):
                known = held_after(known, record)
                yield record
            touched[event.key] = known
            yield self._stamped(event.cursor)


def _without_content(record: Record) -> Record:
    return replace(record, content=None, metadata={}) if isinstance(record, SourceChange) else record
