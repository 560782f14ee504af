"""Turns what lies between the published mark and the cursor into the next three versions."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from rara_assets.catalog import dataset_versions, document_pages, document_sources
from rara_assets.catalog.database import Connection, value
from rara_assets.catalog.dataset_artifacts import Artifact
from rara_assets.catalog.dataset_versions import Entry, Version
from rara_assets.catalog.document_pages import Document
from rara_assets.connectors import all_of
from rara_assets.contracts import clock
from rara_assets.contracts.documents import document_id, member_path
from rara_assets.contracts.errors import BadObjectError, ContractError
from rara_assets.core import quarantine
from rara_assets.datasets import acls
from rara_assets.datasets.artifacts import Artifacts, Revision
from rara_assets.datasets.lease import Lease
from rara_assets.datasets.tally import Tally
from rara_assets.storage.packs import PackReader

_BATCH = 5000


class Publication:
    """It reads only the documents that changed, unless the recipe did."""

    def __init__(self, lease: Lease, artifacts: Artifacts, retry_keys: Collection[str] = ()) -> None:
        self._lease = lease
        self._connection = connection = lease.connection
        self._name = lease.source
        self._artifacts = artifacts
        self._retried = {document_id(key) for key in retry_keys}
        self._source = document_sources.get(connection, self._name)
        self._number = dataset_versions.newest_number(connection, self._name) + 1
        self._previous = dataset_versions.get(connection, self._name, self._number - 1)
        self._is_new_recipe = self._source.recipe != artifacts.recipe.digest
        self._changed = document_pages.changed_after(connection, self._name, self._source.published_page)
        self._tally = Tally(self._previous)
        self._was_open = _open_entries(connection, self._name)
        self._resolved: list[str] = []
        self._damaged: dict[str, str] = {}

    def prepare(self) -> None:
        """Store the artifacts and quarantine what cannot be read. No reader sees any of it yet."""
        ids = dict.fromkeys([*self._changed, *sorted(self._retried)])
        if self._is_new_recipe and self._source.published_page:
            ids = dict.fromkeys([*document_pages.document_ids(self._connection, self._name), *ids])
        listed = list(ids)
        dataset_versions.begin_draft(self._connection)
        for start in range(0, len(listed), _BATCH):
            dataset_versions.draft(
                self._connection, self._name, self._entries(listed[start : start + _BATCH])
            )
        if self._damaged:
            with self._lease.commit():
                document_pages.forget_revisions(self._connection, self._name, self._damaged)
            raise ContractError(
                f"{next(iter(self._damaged.values()))} Or sync again, which reads its "
                f"{len(self._damaged):,} documents from the source once more."
            )

    def commit(self) -> None:
        """All three versions and the published mark, in one transaction. No change makes no version."""
        run, recipe, last_page = self._lease.run, self._artifacts.recipe.digest, self._source.last_page
        is_due = self._tally.has_changed or (self._is_new_recipe and self._previous)
        with self._lease.commit() as connection:
            connection.execute(
                "UPDATE quarantine SET state = 'resolved', updated_at = now() WHERE quarantine_id = ANY(%s)",
                [self._resolved],
            )
            figures = self._tally.figures()
            if is_due:
                common = {
                    "version": self._number,
                    "quarantined": value(connection, f"SELECT count(*) {_OPEN}", [self._name]),
                    "last_page": last_page,
                    "recipe": recipe,
                    "logical_date": clock.now().date(),
                    "run_id": run.run_id,
                }
                versions = [Version(kind=kind, **each, **common) for kind, each in figures.items()]
                dataset_versions.publish_draft(connection, self._name, versions)
            document_sources.mark_published(connection, self._name, last_page, recipe)
        if is_due:
            counted = ("additions", "updates", "deletions", "acl_changes")
            run.count(version=self._number, **{name: figures["retrieval"][name] for name in counted})

    def _entries(self, ids: Sequence[str]) -> list[Entry]:
        held = document_pages.documents(self._connection, self._name, ids)
        published = dataset_versions.latest_entries(
            self._connection, self._name, ids if self._previous else ()
        )
        published = {identity: entry for identity, entry in published.items() if not entry.removed}
        keys = {
            identity: self._artifacts.key_of(document)
            for identity, document in held.items()
            if document.revision is not None
        }
        to_parse = {
            identity
            for identity, key in keys.items()
            if identity not in published
            or published[identity].input_key != key
            or identity in self._retried
            or self._was_created_again(held[identity])
        }
        made = self._artifacts.obtain({keys[each]: held[each] for each in ids if each in to_parse})
        entries = []
        for identity in ids:
            old, document = published.get(identity), held.get(identity)
            if document is None or document.revision is None:
                new = old and self._tombstone(old)
            else:
                new = self._entry(document, keys[identity], old, made if identity in to_parse else None)
            if self._tally.replace(old, new) or (new and self._is_new_recipe):
                assert new is not None
                entries.append(new)
            has_failed = identity in to_parse and keys[identity] not in made
            if has_failed or identity in self._was_open or (document and document.problem):
                self._review_quarantine(identity, document, new, was_parsed=identity in to_parse)
        return entries

    def _was_created_again(self, document: Document) -> bool:
        return document.born_page > self._source.published_page

    def _tombstone(self, old: Entry) -> Entry:
        place = self._changed[old.document_id]
        return Entry(old.document_id, self._number, old.key, True, 0, *place, "", 0, "[]", 0, 0, "")

    def _entry(
        self, document: Document, key: str, old: Entry | None, made: dict[str, Artifact] | None
    ) -> Entry:
        """`made` is None if the document's bytes are those that were published, so that nothing is parsed."""
        text: Artifact | Entry | None
        place = (document.page, document.position)
        if made is None:
            text = old if old and old.artifact_key else None
            if text and text.artifact_key != key:
                place = (text.text_page, text.text_position)
        elif (text := made.get(key)) is None:
            text, place = self._earlier_text(document, old)
        acl = document.acl
        if old and text and text.artifact_key != key and old.acl != acl:
            # Whoever is new to the document must not get the text that its revision was to replace.
            acl = acls.encode(all_of(acls.decode(old.acl), acls.decode(acl)))
        entry = Entry(
            document.document_id,
            self._number,
            document.key,
            False,
            document.born_page,
            document.page,
            document.position,
            document.raw_sha256,
            document.raw_bytes,
            acl,
            document.acl_page,
            document.acl_position,
            key,
        )
        if text is None:
            return entry
        return replace(
            entry,
            stale=text.artifact_key != key or document.problem is not None,
            artifact_key=text.artifact_key,
            text_page=place[0],
            text_position=place[1],
            text_sha256=text.text_sha256,
            text_bytes=text.text_bytes,
            chunks_sha256=text.chunks_sha256,
            chunks=text.chunks,
            chunk_bytes=text.chunk_bytes,
        )

    def _earlier_text(self, document: Document, old: Entry | None) -> tuple[Artifact | None, tuple[int, int]]:
        """The last published revision stands in for one that cannot be parsed, unless since deleted."""
        if old is None or old.artifact_key is None or self._was_created_again(document):
            return None, (0, 0)
        place = (old.text_page, old.text_position)
        change = document_pages.change_at(self._connection, self._name, *place)
        assert change is not None
        key = self._artifacts.key_of(change)
        wanted: dict[str, Revision] = {key: change}
        return self._artifacts.obtain(wanted).get(key), place

    def _review_quarantine(
        self, identity: str, document: Document | None, entry: Entry | None, *, was_parsed: bool
    ) -> None:
        """Leave open just the entries that say why this document is not current."""
        was_open, still_open = self._was_open.get(identity, {}), set()
        if document and document.problem:
            origin = f"document:{self._name}:{document.key}"
            still_open.add(self._set_aside(document, origin, b"", document.problem))
        if document and entry and not entry.removed and entry.artifact_key != entry.input_key:
            if was_parsed:
                still_open.add(self._set_aside_unparsed(document, entry.input_key))
            else:
                still_open.update(each for each, origin in was_open.items() if origin.startswith("data/"))
        self._resolved += was_open.keys() - still_open

    def _set_aside_unparsed(self, document: Document, key: str) -> str:
        failure = self._artifacts.failures[key]
        if failure.raw_is_damaged:
            self._damaged[document.document_id] = failure.reason
            return ""
        path = document_pages.page_paths(self._connection, self._name, [document.page])[document.page]
        with PackReader(self._lease.run.home.root) as reader:
            content = reader.read(path, document.raw_offset, document.raw_bytes, document.raw_sha256)
        return self._set_aside(document, member_path(path, document.position), content, failure.reason)

    def _set_aside(self, document: Document, origin: str, content: bytes, cause: str) -> str:
        run, reason = self._lease.run, f"Cannot read {document.key!r}: {cause}"
        with self._lease.commit() as connection:
            quarantine_id = quarantine.set_aside(
                run,
                connection,
                [content],
                origin=origin,
                reason=reason,
                object_key=document.document_id,
                details={"document": document.key},
            )
        run.count(quarantined=1)
        run.fail(BadObjectError(f"{reason} (quarantine {quarantine_id})"))
        return quarantine_id


_OPEN = "FROM quarantine WHERE source = %s AND state = 'open' AND object_key NOTNULL"


def _open_entries(connection: Connection, source: str) -> dict[str, dict[str, str]]:
    """By document: the origin of each of its open quarantine entries."""
    found: dict[str, dict[str, str]] = {}
    for document, quarantine_id, origin in connection.execute(
        f"SELECT object_key, quarantine_id, origin {_OPEN}", [source]
    ).fetchall():
        found.setdefault(document, {})[quarantine_id] = origin
    return found
