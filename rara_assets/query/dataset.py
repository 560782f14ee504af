"""Reads a dataset: the documents and chunks of a version, and what changed since an earlier one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal, overload

import msgspec

from rara_assets.catalog import dataset_versions, document_sources
from rara_assets.catalog.database import Connection, Row
from rara_assets.connectors.acl import allows
from rara_assets.contracts.documents import artifact_id, chunk_prefix
from rara_assets.contracts.errors import TerminalError, UsageError, suggest
from rara_assets.datasets import acls
from rara_assets.datasets.chunk_list import ListedChunk
from rara_assets.home import Home
from rara_assets.query import dataset_members
from rara_assets.query.dataset_members import Current, Member, Stored
from rara_assets.query.dataset_rows import Group, Rows
from rara_assets.storage.packs import PackReader

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

_SHARED = (
    *("title", "metadata", "acl", "stale", "revision", "acl_revision", "artifact_id", "recipe"),
    *("source", "run_id", "raw_path", "raw_sha256", "ingested_at", "version", "version_digest"),
)
DOCUMENT_COLUMNS = ("key", "text", "text_sha256", "format", "charset", "media_type", "chunks", *_SHARED)
CHUNK_COLUMNS = ("chunk_id", "key", "text", "start", "end", "heading_path", *_SHARED)
CHANGE_COLUMNS = ("change", *CHUNK_COLUMNS)

Principals = Iterable[str] | None


class Dataset:
    """One version of a document source: the given one, or else the newest at the time it is opened.

    `documents`, `chunks` and `changes` give a pandas DataFrame, or an Arrow table with `arrow=True`.
    Their `stream_` forms give `Rows`, which can be read in bounded memory. Rows come in the order of their
    keys, and every byte is checked against the version before it is handed out.

    With no `principals`, a read is the operator's and sees everything. With them, it obeys the source's
    current ACLs and deletions, even in an old version; an empty list sees only what is public. In a row's
    `acl`, a principal is spelled `SOURCE/KIND:NAME`, so that rows of several datasets can share an index.
    """

    def __init__(self, home: Home, name: str, version: int | None = None) -> None:
        self._home = home
        self.name = name
        with home.database.connect() as connection:
            self.version = find_version(home, connection, name, version)
            self._versions = dataset_versions.get(connection, name, self.version)

    def __repr__(self) -> str:
        return f"Dataset({self.name}@{self.version})"

    @property
    def digest(self) -> str:
        """The retrieval version's digest, which covers its chunks and their ACLs."""
        return self._versions["retrieval"].version_digest

    def qualify(self, principals: Iterable[str]) -> list[str]:
        """Principals as a row's `acl` spells them: `group:staff` becomes `handbook/group:staff`."""
        return acls.reader(self.name, principals)

    @overload
    def documents(
        self, principals: Principals = None, *, arrow: Literal[False] = False
    ) -> "pd.DataFrame": ...
    @overload
    def documents(self, principals: Principals = None, *, arrow: Literal[True]) -> "pa.Table": ...
    def documents(self, principals: Principals = None, *, arrow: bool = False) -> Any:
        """A row for each document, with its whole normalized text."""
        return _table(self.stream_documents(principals), arrow)

    @overload
    def chunks(self, principals: Principals = None, *, arrow: Literal[False] = False) -> "pd.DataFrame": ...
    @overload
    def chunks(self, principals: Principals = None, *, arrow: Literal[True]) -> "pa.Table": ...
    def chunks(self, principals: Principals = None, *, arrow: bool = False) -> Any:
        """A row for each chunk. Its `text` is its document's `text[start:end]`."""
        return _table(self.stream_chunks(principals), arrow)

    @overload
    def changes(
        self, since: int, *, moved: bool = False, arrow: Literal[False] = False
    ) -> "pd.DataFrame": ...
    @overload
    def changes(self, since: int, *, moved: bool = False, arrow: Literal[True]) -> "pa.Table": ...
    def changes(self, since: int, *, moved: bool = False, arrow: bool = False) -> Any:
        """What turns the chunks of version `since` into this version's. Version 0 is empty.

        `change` is `added`, `removed` (with no text) or `acl_changed`. Only `added` needs an embedding.
        With `moved`, the other chunks of a changed document come too, with their new offsets and lineage.
        """
        return _table(self.stream_changes(since, moved=moved), arrow)

    def stream_documents(self, principals: Principals = None) -> Rows:
        def rows(member: Member, stored: Stored, reader: PackReader) -> list[Row]:
            kept = {name: getattr(member, name) for name in ("format", "charset", "media_type", "chunks")}
            return [{"text": stored.text(reader), "text_sha256": stored.text_sha256, **kept}]

        return self._stream("normalized", DOCUMENT_COLUMNS, principals, rows)

    def stream_chunks(self, principals: Principals = None) -> Rows:
        def rows(member: Member, stored: Stored, reader: PackReader) -> list[Row]:
            return self._chunk_rows(member, stored.chunks(reader), stored.text(reader))

        return self._stream("retrieval", CHUNK_COLUMNS, principals, rows)

    def stream_changes(self, since: int, *, moved: bool = False) -> Rows:
        if not 0 <= since <= self.version:
            raise UsageError(
                f"{self.name}@{self.version} has no changes since {since}. Name 0 to {self.version}."
            )

        def groups() -> Iterator[Group]:
            with self._home.database.connect() as connection, PackReader(self._home.root) as reader:
                for member, now, then, acl_then in dataset_members.changed(
                    connection, self.name, int(since), self.version
                ):
                    kept = "acl_changed" if acl_then != member.acl else "moved" if moved else None
                    yield (
                        self._shared(member, "retrieval"),
                        self._change_rows(member, now, then, kept, reader),
                    )

        return Rows(CHANGE_COLUMNS, groups, self._labels("retrieval") | {"since": str(since)})

    def _stream(
        self,
        kind: str,
        columns: Sequence[str],
        principals: Principals,
        rows: Callable[[Member, Stored, PackReader], list[Row]],
    ) -> Rows:
        guard = None if principals is None else _Guard(self.name, self.qualify(principals))

        def groups() -> Iterator[Group]:
            with self._home.database.connect() as connection, PackReader(self._home.root) as reader:
                for member, stored, current in dataset_members.members(connection, self.name, self.version):
                    if guard is None or guard.admits(member, current):
                        yield self._shared(member, kind), rows(member, stored, reader)

        return Rows(columns, groups, self._labels(kind))

    def _change_rows(
        self, member: Member, now: Stored | None, then: Stored | None, kept: str | None, reader: PackReader
    ) -> list[Row]:
        """`kept` is what to call a chunk that both versions have, or None to leave it out."""
        before, after = (stored.chunks(reader) if stored else [] for stored in (then, now))
        had, has = ({chunk.digest for chunk in chunks} for chunks in (before, after))
        nothing = {"change": "removed", "text": None, "start": None, "end": None, "heading_path": ()}
        prefix = chunk_prefix(self.name, member.document_id)
        found = [
            {"chunk_id": prefix + chunk.digest, **nothing} for chunk in before if chunk.digest not in has
        ]
        told = [chunk for chunk in after if kept or chunk.digest not in had]
        if now and told:
            for chunk, row in zip(told, self._chunk_rows(member, told, now.text(reader)), strict=True):
                found.append(row | {"change": kept if chunk.digest in had else "added"})
        return found

    def _chunk_rows(self, member: Member, chunks: list[ListedChunk], text: str) -> list[Row]:
        prefix = chunk_prefix(self.name, member.document_id)
        return [
            {
                "chunk_id": prefix + chunk.digest,
                "text": text[chunk.start : chunk.end],
                "start": chunk.start,
                "end": chunk.end,
                "heading_path": chunk.heading_path,
            }
            for chunk in chunks
        ]

    def _shared(self, member: Member, kind: str) -> Row:
        version = self._versions[kind]
        return {
            "key": member.key,
            "title": member.title,
            "metadata": msgspec.json.decode(member.metadata),
            "acl": acls.qualified(self.name, member.acl),
            "stale": member.stale,
            "revision": member.revision,
            "acl_revision": member.acl_revision,
            "artifact_id": member.artifact_key and artifact_id(self.name, member.artifact_key),
            "recipe": version.recipe,
            "source": self.name,
            "run_id": member.run_id,
            "raw_path": member.raw_path,
            "raw_sha256": member.raw_sha256,
            "ingested_at": member.ingested_at,
            "version": self.version,
            "version_digest": version.version_digest,
        }

    def _labels(self, kind: str) -> dict[str, str]:
        version = self._versions[kind]
        return {
            "dataset": self.name,
            "version": str(self.version),
            "kind": kind,
            "content_digest": version.content_digest,
            "version_digest": version.version_digest,
        }


class _Guard:
    def __init__(self, source: str, reader: list[str]) -> None:
        self._allows = lru_cache(4096)(lambda acl: allows(acls.qualified(source, acl), reader))

    def admits(self, member: Member, current: Current | None) -> bool:
        if current is None or not self._allows(current.acl):
            return False
        if current.raw_sha256 == member.raw_sha256:
            return True
        # Access to a document opens neither a deleted one of the same key, nor text that was edited out
        # before the access was given.
        return current.born_page == member.born_page and self._allows(member.acl)


def find_version(home: Home, connection: Connection, name: str, version: int | None) -> int:
    """The version's number, once it is known to exist."""
    newest = dataset_versions.newest_number(connection, name) if name.isprintable() else 0
    if not newest:
        known = {*document_sources.names(connection), *home.settings.documents}
        if name not in known:
            raise UsageError(f"There is no dataset {name!r}. {suggest(name, known)}")
        raise TerminalError(
            f"{name} has no version yet. `rara sync {name}` publishes one if it has documents."
        )
    if version is not None and not 1 <= version <= newest:
        raise UsageError(f"There is no {name}@{version}. Its versions are 1 to {newest}.")
    return newest if version is None else int(version)


def _table(rows: Rows, arrow: bool) -> Any:
    return rows.to_arrow() if arrow else rows.to_pandas()
