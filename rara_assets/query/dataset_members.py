"""The documents of a version, with where their checked text and chunks are."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct

from rara_assets.catalog.database import Connection
from rara_assets.datasets.chunk_list import ListedChunk
from rara_assets.storage.packs import PackReader

_CHUNK_LIST = msgspec.json.Decoder(list[ListedChunk])


class Stored(Struct, frozen=True, gc=False):
    """The checksums are the version's own, so no change to an artifact or its row goes unseen."""

    path: str
    text_offset: int
    text_bytes: int
    text_sha256: str
    list_bytes: int
    chunks_sha256: str

    def text(self, reader: PackReader) -> str:
        return reader.read(self.path, self.text_offset, self.text_bytes, self.text_sha256).decode()

    def chunks(self, reader: PackReader) -> list[ListedChunk]:
        offset = self.text_offset + self.text_bytes
        return _CHUNK_LIST.decode(reader.read(self.path, offset, self.list_bytes, self.chunks_sha256))


class Member(Struct, frozen=True, gc=False):
    """A document with the change that gave its text. Without text, it is the one that took it away."""

    document_id: str
    key: str
    acl: str
    stale: bool
    born_page: int
    artifact_key: str | None
    chunks: int
    title: str | None
    format: str | None
    charset: str | None
    revision: str
    media_type: str | None
    metadata: str
    raw_path: str
    raw_sha256: str
    run_id: str
    ingested_at: datetime
    acl_revision: str | None


class Current(Struct, frozen=True, gc=False):
    """The same key as of the last durable page."""

    acl: str
    born_page: int
    raw_sha256: str


def _stored(entry: str) -> tuple[str, str]:
    """The columns of `Stored` for an entry, and the joins that they need."""
    columns = f"""{entry}_pack.path, {entry}_artifact.text_offset, {entry}.text_bytes, {entry}.text_sha256,
        {entry}_artifact.list_bytes, {entry}.chunks_sha256"""
    joins = f"""
        LEFT JOIN dataset_artifacts {entry}_artifact
            ON {entry}_artifact.source = %(source)s AND {entry}_artifact.artifact_key = {entry}.artifact_key
        LEFT JOIN dataset_packs {entry}_pack ON {entry}_pack.pack = {entry}_artifact.pack"""
    return columns, joins


_MEMBER = f"""
    entry.document_id, entry.key, entry.acl::text, entry.stale, entry.born_page, entry.artifact_key,
    entry.chunks, entry_artifact.title, entry_artifact.format, entry_artifact.charset,
    change.revision, change.media_type, coalesce(change.metadata::text, '{{}}'),
    page.raw_path || '#' || change.position, coalesce(nullif(change.raw_sha256, ''), page.sha256),
    page.run_id, page.ingested_at, granted.revision, {_stored("entry")[0]}"""
# Outer joins keep their order. Without statistics, the planner would else scan a whole page for each entry.
_JOINS = f"""
    {_stored("entry")[1]}
    LEFT JOIN document_changes change ON change.source = %(source)s
        AND change.page = CASE WHEN entry.artifact_key ISNULL THEN entry.page ELSE entry.text_page END
        AND change.position
            = CASE WHEN entry.artifact_key ISNULL THEN entry.position ELSE entry.text_position END
    LEFT JOIN document_pages page ON page.source = %(source)s AND page.page = change.page
    LEFT JOIN document_changes granted ON granted.source = %(source)s
        AND granted.page = entry.acl_page AND granted.position = entry.acl_position"""
_WIDTH = len(Member.__struct_fields__)
_END = _WIDTH + len(Stored.__struct_fields__)


def members(
    connection: Connection, source: str, version: int
) -> Iterator[tuple[Member, Stored, Current | None]]:
    """Those that have text, by key. One statement reads them and what is current, so the two agree."""
    query = f"""
        SELECT {_MEMBER}, held.acl::text, held.born_page, held.raw_sha256
        FROM dataset_members(%(source)s, %(version)s) entry {_JOINS}
        LEFT JOIN source_documents held
            ON held.source = %(source)s AND held.document_id = entry.document_id AND held.revision NOTNULL
        WHERE entry.artifact_key NOTNULL ORDER BY entry.key"""
    for row in _stream(connection, query, {"source": source, "version": version}):
        yield Member(*row[:_WIDTH]), Stored(*row[_WIDTH:_END]), Current(*row[_END:]) if row[_END] else None


def changed(
    connection: Connection, source: str, since: int, version: int
) -> Iterator[tuple[Member, Stored | None, Stored | None, str | None]]:
    """Each document that the later versions touched: as it is, its text now and then, and its ACL then."""
    query = f"""
        SELECT {_MEMBER}, old.acl::text, {_stored("old")[0]}
        FROM (
            SELECT DISTINCT ON (document_id) * FROM dataset_entries
            WHERE source = %(source)s AND version > %(since)s AND version <= %(version)s
            ORDER BY document_id, version DESC
        ) entry {_JOINS}
        LEFT JOIN LATERAL (
            SELECT * FROM dataset_entries
            WHERE source = %(source)s AND document_id = entry.document_id AND version <= %(since)s
            ORDER BY version DESC LIMIT 1
        ) old ON true {_stored("old")[1]}
        ORDER BY entry.key"""
    for row in _stream(connection, query, {"source": source, "since": since, "version": version}):
        now = Stored(*row[_WIDTH:_END]) if row[_WIDTH + 3] else None
        then = Stored(*row[_END + 1 :]) if row[_END + 4] else None
        yield Member(*row[:_WIDTH]), now, then, row[_END]


def _stream(connection: Connection, query: str, parameters: dict[str, object]) -> Iterator[tuple[Any, ...]]:
    # A reader may pause for as long as it likes, say to embed what it has.
    connection.execute("SET cursor_tuple_fraction = 1; SET work_mem = '64MB'")
    connection.execute("SET idle_in_transaction_session_timeout = 0")
    with connection.transaction(), connection.cursor("members") as cursor:
        cursor.execute(query, parameters)
        while found := cursor.fetchmany(5000):
            yield from found
