"""Sends the requests for one series."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from typing import TypeVar

import msgspec

from rara_assets.contracts import clock
from rara_assets.contracts.errors import BadObjectError, RetriableError, TerminalError
from rara_assets.contracts.sidecar import Checkpoint, Sidecar
from rara_assets.providers.fred import layout, replies
from rara_assets.providers.fred.layout import FIRST_DAY, LAST_DAY, Layout, Window
from rara_assets.providers.port import Fetched, Probe
from rara_assets.raw.drafts import Draft, Payload
from rara_assets.transport.endpoint import Judge

STREAM = "series"
_MOST_PAGES = 1000  # of 100,000 rows each
# FRED can change the newest vintage all day, and with it the end of spans in the vintage before.
_OPEN_VINTAGES = 2
_ONE_DAY = timedelta(days=1)

PageT = TypeVar("PageT", bound=replies.Page)


def ask_information(probe: Probe, series_id: str) -> Payload:
    return probe.get("/fred/series", {"series_id": series_id, "file_type": "json"})


class SeriesDownload:
    """`held` is the series' loaded version, if what it fetched may be relied on."""

    def __init__(
        self,
        session: Probe,
        series_id: str,
        observation_start: date,
        window_size: int,
        held: Sidecar | None,
    ) -> None:
        self._session = session
        self._series_id = series_id
        self._observation_start = observation_start
        self._window_size = window_size
        self._held = held
        self._day = clock.today()
        self._last_updated = ""
        self._parts: list[Draft] = []
        self._is_sample = False

    def fetch(self) -> Fetched:
        key, reply = layout.information_key(self._series_id), ask_information(self._session, self._series_id)
        information = self._draft(key, layout.INFORMATION_TYPE, reply)
        try:
            self._last_updated = replies.information(reply.content.read()).last_updated
        except BadObjectError:
            return Fetched([information])  # to be kept, and quarantined
        polled = Checkpoint(STREAM, (self._series_id,), self._day, self._day, self._last_updated)
        if self._held and Layout.of(self._held).last_updated == self._last_updated:
            return Fetched(checkpoints=[polled])

        first_page, *later_pages = self._observations(layout.series_stem(self._series_id), {}, replies.judge)
        self._parts += [information, *later_pages]
        windows: list[Window] = []
        with suppress(replies.NoVintagesError):
            windows = self._windows(self._vintage_dates())
        hint = Layout(
            last_updated=self._last_updated,
            observation_start=self._observation_start,
            later_pages=[page.key for page in later_pages],
            windows=windows,
        )
        held_parts = self._held.parts if self._held else {}
        not_fetched = {key for window in windows for key in window.pages} - {part.key for part in self._parts}
        series = replace(
            first_page,
            object_type=layout.SERIES_TYPE,
            hint=msgspec.to_builtins(hint),
            checkpoints=[polled],
            parts=self._parts,
            stored_parts={key: held_parts[key] for key in sorted(not_fetched)},
        )
        return Fetched([series])

    def sample(self) -> Draft:
        """Fetch the series with only its newest vintages, so that a long archive takes one request."""
        self._is_sample = True
        return self.fetch().drafts[0]

    def _vintage_dates(self) -> list[date]:
        stem = layout.vintage_dates_stem(self._series_id)
        has_archive = self._held and Layout.of(self._held).windows
        judge = replies.judge if has_archive else replies.judge_optional_archive
        fetched = list(self._pages("vintagedates", stem, {}, replies.VintageDatePage, judge))
        self._parts += [draft for draft, _ in fetched]
        pages = [page for _, page in fetched if page]
        days = sorted({day for page in pages for day in page.vintage_dates})
        if not pages or len(days) != pages[0].count:
            raise RetriableError("FRED's list of vintage dates is cut off or unreadable. Sync again later.")
        return days

    def _windows(self, vintages: Sequence[date]) -> list[Window]:
        windows = self._settled_windows(vintages)
        if self._is_sample and (older := vintages[:-_OPEN_VINTAGES]):
            windows = [Window(FIRST_DAY, vintages[len(older)] - _ONE_DAY, len(older), [])]
        size, done = self._window_size, sum(window.vintages for window in windows)
        while left := len(vintages) - done:
            taken = left if left <= size else min(size, left - _OPEN_VINTAGES)
            first = windows[-1].last + _ONE_DAY if windows else FIRST_DAY
            # An end after FRED's own today is refused, unless it is the last day of all.
            last = LAST_DAY if taken == left else vintages[done + taken] - _ONE_DAY
            is_divisible = taken > _OPEN_VINTAGES
            try:
                pages = self._observations(
                    layout.window_stem(self._series_id, first, last),
                    {"realtime_start": str(first), "realtime_end": str(last)},
                    replies.judge_divisible if is_divisible else replies.judge,
                )
            except replies.WindowTooLargeError:
                if not is_divisible:
                    raise
                size = max(taken // 2, _OPEN_VINTAGES)
                continue
            except replies.NoVintagesError:
                if taken == left or any(window.pages for window in windows):
                    raise
                pages = []  # the archive begins later than its list of dates
            self._parts += pages
            windows.append(Window(first, last, taken, [page.key for page in pages]))
            done += taken
        return windows

    def _settled_windows(self, vintages: Sequence[date]) -> list[Window]:
        """List the stored windows that have ended, up to the first whose vintages FRED has changed."""
        settled = []
        for window in Layout.of(self._held).windows[:-1] if self._held else ():
            inside = sum(window.first <= day <= window.last for day in vintages)
            if inside != window.vintages or vintages[-1] <= window.last:
                break
            settled.append(window)
        return settled

    def _observations(self, stem: str, query: Mapping[str, str], judge: Judge) -> list[Draft]:
        if self._observation_start != date.min:
            query = {**query, "observation_start": str(self._observation_start)}
        return [
            draft for draft, _ in self._pages("observations", stem, query, replies.ObservationPage, judge)
        ]

    def _pages(
        self, path: str, stem: str, query: Mapping[str, str], kind: type[PageT], judge: Judge
    ) -> Iterator[tuple[Draft, PageT | None]]:
        """Fetch every page, or those up to a faulty one, which is left for the parser to refuse."""
        offset, count = 0, None
        for _ in range(_MOST_PAGES):
            asked = {"series_id": self._series_id, "file_type": "json", **query}
            asked |= {"offset": str(offset)} if offset else {}
            reply = self._session.get(f"/fred/series/{path}", asked, judge=judge)
            draft = self._draft(layout.page_key(stem, offset), layout.PART_TYPE, reply)
            # A row must not seem older than the update that changed it, even if its page is the same.
            draft = replace(draft, hint={"last_updated": self._last_updated})
            try:
                page = replies.decode(reply.content.read(), kind)
            except BadObjectError:
                yield draft, None
                return
            if count not in (None, page.count):
                raise RetriableError("FRED updated the series between two pages. Sync again.")
            yield draft, page
            count = page.count
            if not page.items or page.offset != offset or (offset := offset + len(page.items)) >= count:
                return
        raise TerminalError(f"The reply has over {_MOST_PAGES} pages. Set a later start, or check base_url.")

    def _draft(self, key: str, object_type: str, reply: Payload) -> Draft:
        return Draft(
            key=key,
            object_type=object_type,
            logical_date=self._day,
            payload=reply,
            identifier={"series_id": self._series_id},
        )
