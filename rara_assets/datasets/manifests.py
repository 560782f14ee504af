"""What each asset of a document source holds for some days, and the check of its lineage."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from rara_assets.contracts import clock
from rara_assets.contracts.documents import DocumentStage
from rara_assets.contracts.errors import ContractError
from rara_assets.database.connections import Connection, Row, rows
from rara_assets.datasets.packs import DamagedPackError
from rara_assets.raw import raw_files
from rara_assets.runs import job_runs
from rara_assets.runs.source import Metadata, Output, StageManifest
from rara_assets.storage.disk import Disk

_NAMES_SHOWN = 5
_PACKS = """
    SELECT logical_date, path, sha256, bytes, {rows}, run_id, recipe, ARRAY(
        SELECT page.raw_path FROM unnest(pack.pages) number
        LEFT JOIN document_pages page ON page.source = pack.source AND page.page = number)
    FROM dataset_packs pack WHERE source = %s AND logical_date = ANY(%s) ORDER BY pack"""
_QUERIES = {
    DocumentStage.RAW: """
        SELECT logical_date, raw_path, sha256, bytes, records, run_id, NULL, '{}'::text[]
        FROM document_pages WHERE source = %s AND logical_date = ANY(%s) ORDER BY page""",
    DocumentStage.NORMALIZED: _PACKS.format(rows="documents"),
    DocumentStage.RETRIEVAL: _PACKS.format(rows="chunks"),
    DocumentStage.DATASET_VERSION: """
        SELECT logical_date, source || '@' || version, version_digest, bytes, documents, run_id, recipe,
            ARRAY[(SELECT raw_path FROM document_pages WHERE source = made.source AND page = made.last_page)]
        FROM dataset_versions made WHERE source = %s AND logical_date = ANY(%s) AND kind = 'retrieval'
        ORDER BY version""",
}
# The version that was the newest at the end of each day.
_VERSIONS = """
    SELECT day, logical_date = day AS is_new, version, version_digest, documents, chunks, additions, updates,
        deletions, acl_changes,
        version = (SELECT max(version) FROM dataset_versions WHERE source = %(source)s) AS is_newest
    FROM unnest(%(dates)s::date[]) day, LATERAL (
        SELECT * FROM dataset_versions WHERE source = %(source)s AND kind = %(kind)s AND logical_date <= day
        ORDER BY version DESC LIMIT 1) standing"""
_CHANGES = {
    "added": "additions",
    "updated": "updates",
    "deleted": "deletions",
    "with a new ACL": "acl_changes",
}


@dataclass(frozen=True)
class Item:
    logical_date: date
    name: str  # a pack's path, or NAME@N
    sha256: str
    bytes: int
    rows: int
    run_id: str
    recipe: str | None
    raw_paths: Sequence[str | None]  # the pages that it was made from


@dataclass(frozen=True)
class DocumentManifest(StageManifest):
    stage: DocumentStage
    items: Sequence[Item]
    versions: Mapping[date, Row] = field(default_factory=dict)  # the newest at the end of each day

    def output(self, days: Sequence[date]) -> Output:
        """Keep the items of these days, and describe each day."""
        by_day: dict[date, list[Item]] = {day: [] for day in days}
        kept = [item for item in self.items if item.logical_date in by_day]
        for item in kept:
            by_day[item.logical_date].append(item)
        described = {day: self._files(each) | self._counts(day) for day, each in by_day.items()}
        return Output(replace(self, items=kept), described)

    def _files(self, items: list[Item]) -> Metadata:
        if self.stage is DocumentStage.DATASET_VERSION:
            return {"versions": len(items)}
        metadata: Metadata = {"files": len(items), "bytes": sum(item.bytes for item in items)}
        if items:
            earlier = [f"and {len(items) - _NAMES_SHOWN:,} earlier"] if len(items) > _NAMES_SHOWN else []
            metadata["path"] = "\n".join([*(item.name for item in items[-_NAMES_SHOWN:]), *earlier])
        return metadata

    def _counts(self, day: date) -> Metadata:
        """Describe the day's version. Its packs would also count what has since been replaced or deleted."""
        if (version := self.versions.get(day)) is None:
            return {}
        has_chunks = _kind(self.stage) == "retrieval"
        count = version["chunks" if has_chunks else "documents"]
        return {
            "version": f"{self.source}@{version['version']}",
            "version_digest": version["version_digest"],
            "documents": version["documents"],
            **({"chunks": count} if has_chunks else {}),
            **{
                f"documents {words}": version[column] * version["is_new"]
                for words, column in _CHANGES.items()
            },
            "dagster/partition_row_count": count,
            **({"dagster/row_count": count} if version["is_newest"] else {}),
        }


def _kind(stage: DocumentStage) -> str:
    """Return the kind of version that has a stage's counts."""
    return "retrieval" if stage is DocumentStage.DATASET_VERSION else stage.value


def read_manifest(
    connection: Connection, source: str, stage: DocumentStage, dates: Sequence[date]
) -> DocumentManifest:
    items = [Item(*row) for row in connection.execute(_QUERIES[stage], [source, list(dates)])]
    versions = rows(connection, _VERSIONS, {"source": source, "dates": list(dates), "kind": _kind(stage)})
    return DocumentManifest(source, stage, items, {each["day"]: each for each in versions})


def unpublished_manifests(connection: Connection, source: str, run_id: str) -> Iterator[DocumentManifest]:
    """List for each stage what this run is about to publish: its own work, and that of failed runs.

    Of a failed run's pages, those with no current document are left out, so a damaged one blocks nothing.
    """
    runs = {run_id, *job_runs.since_last_publishing_poll(connection, source)}
    pages = connection.execute(
        """SELECT raw_path, logical_date FROM document_pages page WHERE source = %s AND run_id = ANY(%s)
               AND (run_id = %s OR page IN (SELECT page FROM source_documents WHERE source = %s))""",
        [source, list(runs), run_id, source],
    ).fetchall()
    dates, page_paths = {clock.now().date(), *(day for _, day in pages)}, {path for path, _ in pages}
    for stage in DocumentStage:
        items = read_manifest(connection, source, stage, sorted(dates)).items
        is_raw = stage is DocumentStage.RAW
        yield DocumentManifest(
            source,
            stage,
            [item for item in items if (item.name in page_paths if is_raw else item.run_id in runs)],
        )


def check_manifest(disk: Disk, manifest: DocumentManifest, *, thorough: bool) -> None:
    """Raise ContractError for an item that lacks lineage or is damaged. `thorough` reads every byte."""
    for item in manifest.items:
        lineage: dict[str, object] = {"source": manifest.source, "run_id": item.run_id, "sha256": item.sha256}
        if manifest.stage is not DocumentStage.RAW:
            lineage |= {"recipe": item.recipe, "raw_path": item.raw_paths and all(item.raw_paths)}
        if missing := [name for name, value in lineage.items() if not value]:
            raise ContractError(
                f"{item.name} is refused, because it lacks lineage: {', '.join(missing)}. Run `rara verify`."
            )
        if manifest.stage is DocumentStage.DATASET_VERSION:
            continue
        pack = raw_files.open(disk, raw_files.Ref(item.name, item.sha256))
        if (thorough or pack.size() != item.bytes) and (problem := pack.problem()):
            raise DamagedPackError(item.name, problem)
        if manifest.stage is DocumentStage.RAW:
            sidecar = raw_files.read_sidecar(disk, item.name)
            if (sidecar.sha256, sidecar.run_id) != (item.sha256, item.run_id):
                raise DamagedPackError(item.name, "has a sidecar that was changed")
