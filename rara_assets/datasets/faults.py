"""Every fault in a document source's packs, artifacts and versions. It changes nothing."""

from collections.abc import Iterator
from dataclasses import dataclass

from rara_assets.catalog import dataset_artifacts, dataset_versions
from rara_assets.catalog.database import Connection, rows
from rara_assets.contracts import paths
from rara_assets.contracts.documents import KINDS
from rara_assets.contracts.errors import ContractError
from rara_assets.datasets.tally import Tally
from rara_assets.home import Home
from rara_assets.storage import raw_files

_RESTORE = "Restore it from a backup."
_RESTORE_DATABASE = "Restore the database from a backup."


@dataclass(frozen=True)
class Fault:
    subject: str  # a path, or NAME@N
    problem: str
    remedy: str


def faults(home: Home, source: str) -> Iterator[Fault]:
    """It reads each pack once, and is safe while a sync runs."""
    with home.database.connect() as connection:
        yield from _of_pages(home, connection, source)
        for pack in dataset_artifacts.packs(connection, source).values():
            if problem := _damage(home, pack.path, pack.sha256):
                yield Fault(pack.path, problem, f"Run `rara dataset rebuild {source}`.")
        yield from _of_versions(connection, source)
        yield from _of_links(connection, source)
    for folder in (paths.raw_folder(source), paths.artifact_folder(source), paths.quarantine_folder(source)):
        if (home.root / folder).exists() and (home.root / folder).stat().st_mode & 0o077:
            yield Fault(folder, "can be opened by other users", f"Run `chmod 700 {folder}`.")


def _damage(home: Home, path: str, sha256: str) -> str | None:
    found = home.disk.sha256(path)
    return None if found == sha256 else "does not match its checksum" if found else "is missing"


def _of_pages(home: Home, connection: Connection, source: str) -> Iterator[Fault]:
    query = "SELECT raw_path, sha256, run_id FROM document_pages WHERE source = %s ORDER BY page"
    for path, sha256, run_id in connection.execute(query, [source]).fetchall():
        if problem := _damage(home, path, sha256):
            yield Fault(path, problem, _RESTORE)
        try:
            sidecar = raw_files.read_sidecar(home.disk, path)
        except ContractError:
            yield Fault(paths.sidecar(path), "is missing or not valid", _RESTORE)
            continue
        if (sidecar.raw_path, sidecar.sha256, sidecar.run_id) != (path, sha256, run_id):
            yield Fault(paths.sidecar(path), "was changed", _RESTORE)


def _of_versions(connection: Connection, source: str) -> Iterator[Fault]:
    """Works each version out again from its entries."""
    previous: dict[str, dataset_versions.Version] = {}
    query = "SELECT DISTINCT version FROM dataset_versions WHERE source = %s ORDER BY version"
    for (number,) in connection.execute(query, [source]).fetchall():
        stored = dataset_versions.get(connection, source, number)
        if set(stored) != set(KINDS):
            yield Fault(f"{source}@{number}", "lacks one of its three versions", _RESTORE_DATABASE)
            return
        tally = Tally(previous)
        for new, old in dataset_versions.with_predecessors(connection, source, number):
            tally.replace(old, new)
        for kind, figures in tally.figures().items():
            if wrong := [name for name, value in figures.items() if getattr(stored[kind], name) != value]:
                problem = f"has a {kind} version that its entries do not give: {', '.join(wrong)}"
                yield Fault(f"{source}@{number}", problem, _RESTORE_DATABASE)
        previous = stored


def _of_links(connection: Connection, source: str) -> Iterator[Fault]:
    broken = rows(
        connection,
        """SELECT entry.version, entry.key FROM dataset_entries entry
           LEFT JOIN document_changes change USING (source, page, position)
           LEFT JOIN document_pages page ON (page.source, page.page) = (entry.source, entry.page)
           LEFT JOIN document_changes granted ON (granted.source, granted.page, granted.position)
               = (entry.source, entry.acl_page, entry.acl_position)
           LEFT JOIN dataset_artifacts artifact
               ON (artifact.source, artifact.artifact_key) = (entry.source, entry.artifact_key)
           LEFT JOIN dataset_packs pack ON pack.pack = artifact.pack
           WHERE entry.source = %s AND (
               page.page ISNULL OR change.key IS DISTINCT FROM entry.key
               OR NOT entry.removed AND (
                   change.raw_sha256 <> entry.raw_sha256
                   OR granted.acl ISNULL OR NOT entry.stale AND granted.acl::text <> entry.acl::text)
               OR entry.artifact_key NOTNULL AND (pack.pack ISNULL
                   OR (artifact.text_sha256, artifact.chunks_sha256)
                       <> (entry.text_sha256, entry.chunks_sha256)))
           ORDER BY 1, 2""",
        [source],
    )
    for each in broken:
        yield Fault(
            f"{source}@{each['version']}", f"has broken lineage for {each['key']!r}", _RESTORE_DATABASE
        )
