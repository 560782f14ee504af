"""Describes when a provider publishes. That sets its schedule, and tells a late day from a missing one."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from rara_assets.contracts import clock


@dataclass(frozen=True, kw_only=True)
class Publication:
    at: time = time(20)  # on weekdays, by which the day's data is normally there
    zone: ZoneInfo = clock.NEW_YORK
    lead: timedelta = timedelta(0)  # this much earlier, it may be there already
    grace: timedelta = timedelta(0)  # this much later, an absent day is missing
    # The days that a schedule asks for again. None are needed where every poll finds all corrections.
    look_back_days: int = 0
    poll_seconds: int = 30  # between two looks of its sensor

    @property
    def cron(self) -> str:
        return f"{self.at.minute} {self.at.hour} * * 1-5"

    def instant(self, day: date) -> datetime:
        return datetime.combine(day, self.at, self.zone).astimezone(UTC)

    def is_overdue(self, day: date) -> bool:
        return self.instant(day) + self.grace <= clock.now()
