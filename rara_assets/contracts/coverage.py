from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Coverage:
    """The days for which an entity is complete, as spans that include both ends."""

    spans: tuple[tuple[date, date], ...] = ()

    def __contains__(self, day: date) -> bool:
        return any(first <= day <= last for first, last in self.spans)

    def missing(self, days: Iterable[date]) -> list[date]:
        return [day for day in days if day not in self]
