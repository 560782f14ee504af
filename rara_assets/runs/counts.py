"""Puts a run's counts into words, for the terminal and for Dagster's log."""

from collections.abc import Mapping

_COUNTS = {
    "raw_saved": "raw objects saved",
    "rows_written": "rows written",
    "rows_superseded": "moved to history",
    "additions": "added",
    "updates": "updated",
    "deletions": "deleted",
    "acl_changes": "with a new ACL",
    "skipped": "skipped",
    "secrets_skipped": "left out as secrets",
    "packs_regenerated": "packs made again",
    "with_warnings": "with warnings",
    "quarantined": "quarantined",
}


def describe_counts(source: str, counts: Mapping[str, int]) -> str:
    parts = [f"{counts[name]:,} {words}" for name, words in _COUNTS.items() if name in counts]
    if "version" in counts:
        parts.insert(0, f"published {source}@{counts['version']}")
    return ", ".join(parts) or "nothing changed"
