"""Bytes on their way into the raw store."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from rara_assets.contracts.sidecar import Checkpoint, Link, Sidecar
from rara_assets.storage.disk import Spooled


@dataclass(frozen=True)
class Payload:
    """Bytes in a temporary file, and where they came from."""

    content: Spooled
    url: str  # holds no secret
    fetched_at: datetime
    content_type: str
    http_status: int | None = None
    headers: Mapping[str, str] = field(default_factory=dict)  # names in lower case

    @property
    def provider_time(self) -> datetime | None:
        """Return the time in the reply's Date header, or None if it has no readable one."""
        try:
            stated = parsedate_to_datetime(self.headers.get("date", ""))
            return stated.replace(tzinfo=stated.tzinfo or UTC).astimezone(UTC)
        except (ValueError, OverflowError):
            return None


@dataclass(frozen=True, kw_only=True)
class Draft:
    """A payload with all that its sidecar needs."""

    key: str  # the path below the ingestion date; outside names in it are escaped
    object_type: str
    logical_date: date
    payload: Payload
    identifier: Mapping[str, Any]
    # Whatever else the parser needs, as JSON values. The same bytes with another hint are a new version.
    hint: Mapping[str, Any] = field(default_factory=dict)
    checkpoints: Sequence[Checkpoint] = ()
    # Objects that commit with this one and that its parser may read. If one changes, so does this.
    parts: Sequence["Draft"] = ()
    stored_parts: Mapping[str, Link] = field(default_factory=dict)  # more parts, by key, already in raw
    is_cut: bool = False  # a part that was cut from the object it belongs to
    parent: Link | None = None  # a stored object that this was cut from
    # For objects that can hold the same rows, such as date windows. Unchanged bytes are a new version
    # if an object that overlaps them has since changed any row.
    overlaps: Callable[[Sidecar], bool] | None = None
    # What was worked out in making it. `parse` may get it back as `RawFile.findings`; it is never stored.
    findings: object = None

    def with_fetched_at(self, instant: datetime) -> "Draft":
        parts = [part.with_fetched_at(instant) for part in self.parts]
        return replace(self, payload=replace(self.payload, fetched_at=instant), parts=parts)

    def flattened(self) -> list["Draft"]:
        return [*self.parts, self]
