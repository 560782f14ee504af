"""What Dagster's UI and alerts may say of a run. They have no login, and a document's name may be private."""

from rara_assets.providers.registry import provider_names
from rara_assets.runs.job_runs import DIED
from rara_assets.runs.watchdog import INTERRUPTED, STALLED


def may_name_documents(source: str) -> bool:
    return source not in provider_names()


def public_cause(source: str, status: str, cause: str | None) -> str:
    """A run's cause. For a document source it is a fixed sentence, since any error may quote a name."""
    if not may_name_documents(source) or cause in (DIED, INTERRUPTED, STALLED):
        return str(cause)
    if status == "quarantined":
        return "Some documents cannot be read; the others are published. `rara quarantine` names them."
    if "--allow-deletes" in str(cause):
        return (
            "Most or all of the source's documents are missing. Check that it is mounted and that its "
            "settings are right. If they are really gone, sync with --allow-deletes, or set allow_deletes "
            "in the launchpad."
        )
    return "The sync failed. Its cause may name a private document, so only `rara failures` shows it."
