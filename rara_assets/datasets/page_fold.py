"""What a page's records do to the documents that are held."""

from collections.abc import Sequence

import msgspec

from rara_assets.catalog.document_pages import Change, Document
from rara_assets.connectors import Operation, SourceChange, held_after
from rara_assets.datasets import acls
from rara_assets.datasets.held import as_held
from rara_assets.datasets.page_header import Header, Member


def fold(
    documents: dict[str, Document], header: Header, ids: Sequence[str], offsets: Sequence[int]
) -> list[Change]:
    """Bring `documents` past the page's records, and return those that can matter to a version."""
    changes, page = [], header.page
    for position, (member, identity, offset) in enumerate(zip(header.records, ids, offsets, strict=True)):
        record = member.record
        known = documents.get(identity)
        document = known or Document(identity, record.key)
        after = held_after(as_held(known) if known else None, record)
        if isinstance(record, SourceChange):
            changes.append(change := _change(identity, page, position, record, member, offset))
            if after is not None:
                _point_at(document, change)
        elif record.problem != document.problem:
            changes.append(Change(identity, page, position, record.key, "note", problem=record.problem))
        if after is None:
            documents.pop(identity, None)
            continue
        document.revision, document.acl = after.revision, acls.encode(after.acl)
        document.fingerprint, document.problem = after.fingerprint, after.problem
        document.skipped = after.skipped
        documents[identity] = document
    return changes


def _change(
    identity: str, page: int, position: int, record: SourceChange, member: Member, offset: int
) -> Change:
    return Change(
        identity,
        page,
        position,
        record.key,
        str(record.operation),
        record.revision,
        record.observed_at,
        acls.encode(record.acl),
        record.media_type,
        msgspec.json.encode(record.metadata).decode(),
        member.sha256,
        offset,
        member.size,
    )


def _point_at(document: Document, change: Change) -> None:
    """Make the change the origin of the document's ACL or content, whichever it gives."""
    is_new, is_upsert = document.revision is None, change.operation == Operation.UPSERT
    if is_new or not is_upsert or document.acl != change.acl:
        document.acl_page, document.acl_position = change.page, change.position
    if is_upsert:
        document.born_page = change.page if is_new else document.born_page
        document.page, document.position = change.page, change.position
        document.media_type, document.raw_sha256 = change.media_type, change.raw_sha256
        document.raw_offset, document.raw_bytes = change.raw_offset, change.raw_bytes
