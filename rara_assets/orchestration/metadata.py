"""What Dagster's UI shows of a partition."""

from collections import defaultdict
from datetime import date

from rara_assets.ingest.manifests import Entry, Manifest

_PATHS_SHOWN = 5

Metadata = dict[str, str | int]


def by_date(manifest: Manifest, dates: list[date], run_id: str) -> dict[date, Metadata]:
    entries: dict[date, list[Entry]] = defaultdict(list)
    for entry in manifest.entries:
        entries[entry.logical_date].append(entry)
    return {day: {**_describe(entries[day]), "rara/run_id": run_id} for day in dates}


def _describe(entries: list[Entry]) -> Metadata:
    files = [entry for entry in entries if entry.path]
    shown = files[:_PATHS_SHOWN]
    metadata: Metadata = {"files": len(files), "bytes": sum(entry.bytes for entry in files)}
    if all(entry.rows is not None for entry in entries):
        metadata["dagster/partition_row_count"] = sum(entry.rows or 0 for entry in entries)
    if shown:
        metadata["path"] = "\n".join(str(entry.path) for entry in shown)
    if checksums := [entry.sha256 for entry in shown if entry.sha256]:
        metadata["sha256"] = "\n".join(checksums)
    return metadata
