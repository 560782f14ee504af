"""Stores a source's committed pages, their changes, and each document's state after the last page."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import force_setattr

from rara_assets.contracts.sidecar import Sidecar
from rara_assets.database import struct_rows
from rara_assets.database.connections import Connection, value

Place = tuple[int, int]  # a change's page and position


class Change(Struct, frozen=True, gc=False):
    document_id: str
    page: int
    position: int
    key: str
    operation: str
    revision: str | None = None
    observed_at: datetime | None = None
    acl: str | None = None
    media_type: str | None = None
    metadata: str | None = None
    raw_sha256: str = ""
    raw_offset: int = 0
    raw_bytes: int = 0
    problem: str | None = None

    def __post_init__(self) -> None:
        if self.observed_at and self.observed_at.tzinfo is None:
            force_setattr(self, "observed_at", self.observed_at.replace(tzinfo=UTC))


class Document(Struct, gc=False):
    """The stored state of one key. It has no content while `revision` is None."""

    document_id: str
    key: str
    revision: str | None = None
    acl: str = "[]"
    fingerprint: str = ""
    problem: str | None = None
    born_page: int = 0  # tells it from an earlier, deleted document of the same key
    page: int = 0
    position: int = 0
    acl_page: int = 0
    acl_position: int = 0
    media_type: str | None = None
    raw_sha256: str = ""
    raw_offset: int = 0
    raw_bytes: int = 0
    skipped: str | None = None


def add_page(
    connection: Connection, sidecar: Sidecar, page: int, records: int, changes: Iterable[Change]
) -> None:
    connection.execute(
        """INSERT INTO document_pages
               (source, page, raw_path, sha256, bytes, records, logical_date, ingested_at, run_id)
           VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s)""",
        [
            *(sidecar.source, page, sidecar.raw_path, sidecar.sha256, sidecar.payload_bytes, records),
            *(sidecar.logical_date, sidecar.fetched_at, sidecar.run_id),
        ],
    )
    struct_rows.copy(connection, "document_changes", sidecar.source, Change, changes)


def page_sha256(connection: Connection, source: str, page: int) -> str | None:
    query = "SELECT sha256 FROM document_pages WHERE source = %s AND page = %s"
    sha256: str | None = value(connection, query, [source, page])
    return sha256


def page_paths(connection: Connection, source: str, pages: Collection[int]) -> dict[int, str]:
    query = "SELECT page, raw_path FROM document_pages WHERE source = %s AND page = ANY(%s::integer[])"
    return dict(connection.execute(query, [source, list(pages)]).fetchall())


def change_at(connection: Connection, source: str, page: int, position: int) -> Change | None:
    clauses = "document_changes WHERE source = %s AND page = %s AND position = %s"
    return next(iter(struct_rows.select(connection, Change, clauses, [source, page, position])), None)


def changes_of(connection: Connection, source: str, document_id: str) -> list[Change]:
    clauses = "document_changes WHERE document_id = %s AND source = %s ORDER BY page, position"
    return struct_rows.select(connection, Change, clauses, [document_id, source])


def changed_after(connection: Connection, source: str, page: int) -> dict[str, tuple[int, int]]:
    """Return each document that later pages touch, with the place of its last change."""
    found = connection.execute(
        """SELECT document_id, page, position FROM document_changes
           WHERE source = %s AND page > %s ORDER BY page, position""",
        [source, page],
    )
    return {document: (page, position) for document, page, position in found.fetchall()}


def revokes_after(connection: Connection, source: str, page: int) -> bool:
    """Tell whether later pages hold a tombstone or an ACL change."""
    query = """SELECT EXISTS (SELECT FROM document_changes
                   WHERE source = %s AND page > %s AND operation IN ('delete', 'acl_change'))"""
    return bool(value(connection, query, [source, page]))


def metadata_at(
    connection: Connection, source: str, places: Collection[Place]
) -> dict[Place, dict[str, str]]:
    """Return the metadata of the changes at these pages and positions."""
    found = connection.execute(
        """SELECT page, position, (SELECT metadata FROM document_changes change
               WHERE (source, change.page, change.position) = (%s, wanted.page, wanted.position))
           FROM unnest(%s::integer[], %s::integer[]) wanted (page, position)""",
        [source, [page for page, _ in places], [position for _, position in places]],
    )
    return {(page, position): metadata for page, position, metadata in found}


def documents(connection: Connection, source: str, ids: Collection[str]) -> dict[str, Document]:
    return struct_rows.look_up(connection, "source_documents", source, Document, ids)


def document_ids(connection: Connection, source: str) -> list[str]:
    """Return the ids of what is held, in the order of their bytes on disk."""
    query = "SELECT document_id FROM source_documents WHERE source = %s ORDER BY page, position"
    return [document for (document,) in connection.execute(query, [source]).fetchall()]


def replace_documents(
    connection: Connection, source: str, old_ids: Collection[str], new: Iterable[Document]
) -> None:
    if old_ids:
        connection.execute(
            """DELETE FROM source_documents WHERE ctid = ANY(ARRAY(
                   SELECT (SELECT ctid FROM source_documents
                           WHERE source = %s AND document_id = wanted COLLATE "C")
                   FROM string_to_table(%s, ',') wanted))""",
            [source, ",".join(old_ids)],
            prepare=False,
        )
    struct_rows.copy(connection, "source_documents", source, Document, new)


def forget_revisions(connection: Connection, source: str, ids: Collection[str]) -> None:
    """Have the next sync list the source, and read these documents again."""
    connection.execute(
        """UPDATE source_documents SET revision = '', fingerprint = ''
           WHERE source = %s AND document_id = ANY(%s) AND revision NOTNULL""",
        [source, list(ids)],
    )
    connection.execute(
        "UPDATE document_sources SET cursor_revision = '', cursor_state = '' WHERE source = %s", [source]
    )
