"""Keeps the quarantine level with the documents that a publication cannot read."""

from rara_assets.contracts.documents import member_path
from rara_assets.contracts.errors import BadObjectError, ContractError
from rara_assets.datasets import document_pages
from rara_assets.datasets.artifacts import Artifacts
from rara_assets.datasets.dataset_versions import VersionEntry
from rara_assets.datasets.document_pages import Document
from rara_assets.datasets.lease import Lease
from rara_assets.datasets.packs import PackReader
from rara_assets.raw import quarantine
from rara_assets.raw.quarantine import NOT_GIVEN, cause_of


class Unreadable:
    def __init__(self, lease: Lease, artifacts: Artifacts) -> None:
        self._lease = lease
        self._connection = lease.connection
        self._name = lease.source
        self._artifacts = artifacts
        self._was_open = quarantine.open_by_key(lease.connection, lease.source)
        self._resolved: list[str] = []
        self._damaged: dict[str, str] = {}

    def review(
        self, identity: str, document: Document | None, entry: VersionEntry | None, *, was_parsed: bool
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

    def fail_if_raw_is_damaged(self) -> None:
        if self._damaged:
            with self._lease.commit():
                document_pages.forget_revisions(self._connection, self._name, self._damaged)
            raise ContractError(
                f"{next(iter(self._damaged.values()))} Or sync again, which reads its "
                f"{len(self._damaged):,} documents from the source once more."
            )

    def resolve(self) -> None:
        """In the transaction that publishes."""
        quarantine.resolve_ids(self._connection, self._resolved)

    def count(self) -> int:
        return sum(map(len, quarantine.open_by_key(self._connection, self._name).values()))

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
                details={
                    "document": document.key,
                    "cause": cause_of(cause) if origin.startswith("data/") else cause_of(cause, NOT_GIVEN),
                },
            )
        run.count(quarantined=1)
        run.fail(BadObjectError(f"{reason} (quarantine {quarantine_id})"))
        return quarantine_id
