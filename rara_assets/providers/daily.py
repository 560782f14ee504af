"""Plans the runs of a provider that publishes files daily, so that a plug-in only fetches and parses."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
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

NOT_PUBLISHED = Fetched(not_yet="not published yet. The next sync tries again.")
_TYPE = "daily"
_DEFAULT_HISTORY = timedelta(days=30)


def allow_404(reply: Payload) -> None:
    """Judge a reply by its status, but let HTTP 404 through to `get_day`."""
    if reply.http_status != 404:
        judge_status(reply)


class DailyProvider(Provider[SettingsT]):
    """Plans and fetches one file a day. For several, override `file_names`, `raw_key` and `fetch_file`."""

    parsed_types: ClassVar[Collection[str]] = (_TYPE,)
    stream: ClassVar[str] = _TYPE  # names the checkpoints and the folder of the raw files
    suffix: ClassVar[str]  # of the raw files, such as ".csv"

    @abstractmethod
    def get_day(self, probe: Probe, day: date) -> Payload | None:
        """Request the day's file. Return None if it is not published."""

    def file_names(self) -> Mapping[str, date]:
        """Name each file that a day has, with the first day that has it."""
        return {self.spec.name: date.min}

    def raw_key(self, day: date, name: str) -> str:
        return f"{self.stream}/{day}{self.suffix}"

    def may_be_published(self, day: date) -> bool:
        """Tell whether a poll should ask for the day yet."""
        return self.spec.publication.instant(day) - self.spec.publication.lead <= clock.now()

    @property
    def rechecked_days(self) -> int:
        """Count the earlier days that a poll asks for again with each new day, to find corrections."""
        return self.spec.publication.look_back_days

    def fetch_file(self, probe: Probe, day: date, name: str) -> Fetched:
        if payload := self.get_day(probe, day):
            return Fetched([self._draft(day, payload)])
        if self.spec.publication.is_overdue(day):
            raise RetriableError("not published, though it is overdue. The next sync tries again.")
        return NOT_PUBLISHED

    def default_start(self, holdings: Holdings) -> date:
        return self.kept_start(holdings) or clock.today() - _DEFAULT_HISTORY

    def gaps(self, holdings: Holdings, request: Request) -> list[date]:
        coverage = holdings.coverage(self.stream)
        return [day for day, name in self._wanted(holdings, request) if day not in coverage.get(name, ())]

    def due(self, holdings: Holdings, request: Request) -> Iterable[date]:
        return [day for day, _ in self._wanted(holdings, request)]

    def fetch(self, session: Session, request: Request) -> None:
        start = self.start_checkpoint(session)

        def fetch_one(day: date, name: str) -> Fetched:
            fetched = self.fetch_file(session, day, name)
            return replace(fetched, checkpoints=[*fetched.checkpoints, start]) if fetched.drafts else fetched

        tasks = [
            Task(
                label=str(day) if name == self.spec.name else f"{name} {day}",
                first=day,
                last=day,
                fetch=partial(fetch_one, day, name),
            )
            for day, name in self._wanted(session, request)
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
        return [day for day in days if request.mode is not Mode.POLL or self.may_be_published(day)]

    def _wanted(self, holdings: Holdings, request: Request) -> list[tuple[date, str]]:
        """List the files to fetch, by day and name: the missing, the recent and the quarantined."""
        days, coverage, wanted = self._days(holdings, request), holdings.coverage(self.stream), set()
        doubted = {raw.sidecar.object_key for raw in holdings.quarantined()}
        for name, since in self.file_names().items():
            own = [day for day in days if day >= since]
            missing = own if request.refetch else coverage.get(name, Coverage()).missing(own)
            has_new_day = request.mode is Mode.POLL and own and own[-1] in missing
            rechecked = own[-1 - self.rechecked_days :] if has_new_day else []
            again = [day for day in own if self.raw_key(day, name) in doubted] if doubted else []
            wanted |= {(day, name) for day in (*missing, *rechecked, *again)}
        return sorted(wanted)

    def _draft(self, day: date, payload: Payload) -> Draft:
        return Draft(
            key=self.raw_key(day, self.spec.name),
            object_type=_TYPE,
            logical_date=day,
            payload=payload,
            identifier={"date": str(day)},
            checkpoints=[Checkpoint(self.stream, (self.spec.name,), day, day)],
        )
