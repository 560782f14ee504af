from dataclasses import dataclass, field
from datetime import date

from rara_assets.catalog.database import Row
from rara_assets.contracts.states import RunStatus


@dataclass(frozen=True)
class Result:
    """One run, or the note that a source needed none."""

    source: str
    status: RunStatus = RunStatus.COMPLETED
    run_id: str | None = None
    first_date: date | None = None
    last_date: date | None = None
    counts: dict[str, int] = field(default_factory=dict)
    message: str | None = None

    @classmethod
    def of(cls, run: Row) -> "Result":
        status = RunStatus(run["status"]) if run["finished_at"] else RunStatus.FAILED_RETRIABLE
        return cls(
            run["source"],
            status,
            run["run_id"],
            run["first_date"],
            run["last_date"],
            run["counts"],
            run["error"],
        )
