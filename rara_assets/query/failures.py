"""Failed runs and quarantined objects."""

from rara_assets.contracts.errors import UsageError, suggest
from rara_assets.contracts.states import QuarantineState
from rara_assets.database.connections import Row, rows
from rara_assets.home import Home
from rara_assets.raw.quarantine import NOT_GIVEN, cause_of
from rara_assets.runs import job_runs


def failed_runs(home: Home, limit: int) -> list[Row]:
    """Newest first, each with its log."""
    with home.database.connect() as connection:
        job_runs.reap(connection)
        return rows(
            connection,
            """SELECT run_id, source, status, first_date, last_date, finished_at, error, dagster_run_id,
                   ARRAY(SELECT level || ': ' || message FROM job_run_logs line
                         WHERE line.run_id = run.run_id ORDER BY line.number) AS log
               FROM job_runs run WHERE finished_at NOTNULL AND status <> 'completed'
               ORDER BY number DESC LIMIT %s""",
            [limit],
        )


def quarantined(
    home: Home, *, include_resolved: bool, source: str | None = None, cause: str | None = None
) -> list[Row]:
    """List quarantine entries, oldest first. `cause` is any part of a cause, in any letter case."""
    with home.database.connect() as connection:
        entries = rows(
            connection,
            """SELECT quarantine_id AS id, source, state, details->>'cause' AS cause,
                   details->>'document' AS document, origin, path, reason, run_id, created_at
               FROM quarantine WHERE state <> 'resolved' OR %s ORDER BY created_at, origin""",
            [include_resolved],
        )
        known = {name for (name,) in connection.execute("SELECT DISTINCT source FROM quarantine")}
    if source is not None:
        known |= {*home.settings.providers, *home.settings.documents}
        if source.lower() not in map(str.lower, known):
            raise UsageError(f"There is no source {source!r}. {suggest(source, known)}")
        entries = [entry for entry in entries if entry["source"].lower() == source.lower()]
    for entry in entries:
        entry["cause"] = entry["cause"] or _derived_cause(entry)
    return [entry for entry in entries if (cause or "").strip().lower() in entry["cause"].lower()]


def by_cause(entries: list[Row]) -> list[Row]:
    """Count the entries of each source and cause, the largest group first, with one as an example."""
    groups: dict[tuple[str, str], Row] = {}
    for entry in entries:
        first = {"source": entry["source"], "cause": entry["cause"], "entries": 0, "example": entry["id"]}
        groups.setdefault((entry["source"], entry["cause"]), first)["entries"] += 1
    return sorted(groups.values(), key=lambda group: -group["entries"])


def _derived_cause(entry: Row) -> str:
    if entry["state"] == QuarantineState.LEFTOVER:
        return "left over"
    if entry["document"] is None:
        return "unreadable"
    reason = entry["reason"].removeprefix(f"Cannot read {entry['document']!r}: ")
    return cause_of(reason, NOT_GIVEN) if entry["origin"].startswith("document:") else cause_of(reason)
