"""Connectors whose source has a change feed, with a full listing for when the cursor expires."""

from abc import abstractmethod
from collections.abc import Generator, Iterator
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from rara_assets.connectors.listing import Entry, ListingConnector
from rara_assets.connectors.paging import Step, paginate
from rara_assets.connectors.port import (
    Held,
    LoadHeld,
    Page,
    SettingsT,
    SourceCursor,
    SyncRequest,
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
    """A listing's cursor must be the feed's position from before the listing began."""

    @abstractmethod
    def events(self, cursor: SourceCursor) -> Iterator[Event]:
        """What happened after the cursor, in order. The empty cursor asks for all that ever happened.

        Raise CursorExpiredError if that is not known.
        """

    def has_changes(self, cursor: SourceCursor, held: LoadHeld) -> bool:
        try:
            return next(self.events(self._feed_cursor(cursor, held)), None) is not None
        except CursorExpiredError:
            return True

    def pages(self, request: SyncRequest) -> Generator[Page, None, None]:
        held = dict(request.held())
        request = replace(request, held=lambda: held)
        try:
            steps = self._feed_steps(self._feed_cursor(request.cursor, request.held), dict(held))
            for page in paginate(steps, request):
                yield self._stamped(page)
                # The cursor can expire midway. The listing then goes on from the pages already given.
                for record in page.records:
                    remember(held, record)
        except CursorExpiredError:
            yield from map(self._stamped, super().pages(request))

    def _stamped(self, page: Page) -> Page:
        """No feed reports a change of our own settings, so a cursor lasts only as long as they do."""
        if page.cursor == SourceCursor() or page.cursor.state.startswith(self._stamp):
            return page
        return replace(page, cursor=replace(page.cursor, state=self._stamp + page.cursor.state))

    @cached_property
    def _stamp(self) -> str:
        return self.settings.digest() + ":"

    def _feed_cursor(self, cursor: SourceCursor, held: LoadHeld) -> SourceCursor:
        if cursor.state.startswith(self._stamp):
            return replace(cursor, state=cursor.state.removeprefix(self._stamp))
        if cursor != SourceCursor() or held():
            raise CursorExpiredError("The settings changed, or a listing was cut short.")
        return cursor

    def _feed_steps(self, cursor: SourceCursor, held: dict[str, Held]) -> Iterator[Step]:
        for event in self.events(cursor):
            entries = [event.entry] if event.entry else []
            gone = [event.key] if not entries and event.key in held else []
            records = list(self._records(self._compare(entries, gone, held, event.cursor.revision), held))
            for record in records:
                remember(held, record)
            yield from records
            yield event.cursor
