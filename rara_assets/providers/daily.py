"""The planning of a provider that publishes one file a day, so that a plug-in only fetches and parses."""

from abc import abstractmethod
from collections.abc import Iterable
from datetime import date, timedelta
from functools import partial
from typing import ClassVar

from rara_assets.contracts import clock
from rara_assets.contracts.errors import RetriableError
from rara_assets.contracts.sidecar import Checkpoint
from rara_assets.contracts.states import Mode
from rara_assets.providers.port import (
    Fetched,
    Holdings,
    Probe,
    Provider,
    Request,
    Sample,
    Session,
    SettingsT,
    Task,
)
from rara_assets.raw.checkpoints import Coverage
from rara_assets.raw.drafts import Draft, Payload
from rara_assets.transport.endpoint import judge_status

_TYPE = "daily"
_DEFAULT_HISTORY = timedelta(days=30)


def allow_404(reply: Payload) -> None:
    """A judge that lets HTTP 404 through to `get_day`."""
    if reply.http_status != 404:
        judge_status(reply)


class DailyProvider(Provider[SettingsT]):
    parsed_types = (_TYPE,)
    suffix: ClassVar[str]  # of the raw files, such as ".csv"

    @abstractmethod
    def get_day(self, probe: Probe, day: date) -> Payload | None:
        """None if it is not published."""

    def default_start(self, holdings: Holdings) -> date:
        return self.kept_start(holdings) or clock.today() - _DEFAULT_HISTORY

    def gaps(self, holdings: Holdings, request: Request) -> list[date]:
        return holdings.coverage(_TYPE).get(self.spec.name, Coverage()).missing(self._days(holdings, request))

    def due(self, holdings: Holdings, request: Request) -> Iterable[date]:
        days, gaps = self._days(holdings, request), self.gaps(holdings, request)
        if request.refetch:
            return days
        # Each new day brings a second look at the last few, for corrections.
        has_new_day = request.mode is Mode.POLL and gaps and gaps[-1] == days[-1]
        rechecked = days[-1 - self.spec.publication.look_back_days :] if has_new_day else []
        doubted = {raw.sidecar.logical_date for raw in holdings.quarantined()}.intersection(days)
        return sorted({*gaps, *rechecked, *doubted})

    def fetch(self, session: Session, request: Request) -> None:
        start = self.start_checkpoint(session)
        tasks = [
            Task(label=str(day), first=day, last=day, fetch=partial(self._fetch, session, day, start))
            for day in self.due(session, request)
        ]
        session.run("fetch", tasks)

    def samples(self, probe: Probe) -> Iterable[Sample]:
        last = clock.today() - timedelta(days=self.spec.publication.grace.days + 2)
        day = self._days(probe, Request(Mode.BACKFILL, last - timedelta(days=10), last))[-1]
        if (payload := self.get_day(probe, day)) is None:
            raise RetriableError(f"It answers, but has no file for {day}. Check base_url.")
        yield Sample(f"file of {day}", self._draft(day, payload))

    def _days(self, holdings: Holdings, request: Request) -> list[date]:
        list_days = holdings.trading_days if self.spec.trading_days_only else clock.days_between
        days = list_days(request.first, request.last)
        is_poll, publication = request.mode is Mode.POLL, self.spec.publication
        return [day for day in days if not is_poll or publication.instant(day) <= clock.now()]

    def _fetch(self, session: Session, day: date, start: Checkpoint) -> Fetched:
        payload = self.get_day(session, day)
        if payload is None and self.spec.publication.is_overdue(day):
            raise RetriableError("not published, though it is overdue. The next sync tries again.")
        if payload is None:
            return Fetched(not_yet="not published yet. The next sync tries again.")
        return Fetched([self._draft(day, payload)], [start])

    def _draft(self, day: date, payload: Payload) -> Draft:
        return Draft(
            key=f"{_TYPE}/{day}{self.suffix}",
            object_type=_TYPE,
            logical_date=day,
            payload=payload,
            identifier={"date": str(day)},
            checkpoints=[Checkpoint(_TYPE, (self.spec.name,), day, day)],
        )
